use crate::gltf_in::import;
use crate::{FILM, assert_same_camera, sample, stage};
use glam::DVec3;
use serde_json::Value;
use shotlist::{Film, Model, Stage};
use shotlist_exchange::{Export, Import, gltf};
use shotlist_scene::{Assets, Gltf, GltfFile};

pub fn export(stage: &Stage, text: bool, cut_camera: bool) -> Vec<u8> {
    let mut export = Export::default();
    (export.text, export.cut_camera) = (text, cut_camera);
    gltf::export(stage, &Assets::new(), &export).unwrap().bytes
}

fn open(bytes: &[u8]) -> GltfFile {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out.glb"), bytes).unwrap();
    GltfFile::open(&folder.path().join("out.glb")).unwrap()
}

fn position(list: &Value, is_wanted: impl Fn(&Value) -> bool) -> Option<usize> {
    list.as_array()?.iter().position(is_wanted)
}

/// A node's translation or scale at a time, as a player would find it.
pub fn play(file: &GltfFile, name: &str, path: &str) -> impl Fn(f64) -> DVec3 + use<> {
    let node = position(&file.json()["nodes"], |node| node["name"] == name).unwrap();
    let channel = position(&file.json()["animations"][0]["channels"], |c| {
        c["target"]["node"] == node && c["target"]["path"] == path
    });
    let (keys, rest) = (channel.map(|channel| file.sampler(0, channel, 3).unwrap()), file.rest(node));
    let rest = if path == "scale" { rest.2 } else { rest.0 };
    move |time| keys.as_ref().map_or(rest, |keys| keys.eval(time, 0)).into()
}

#[test]
fn a_film_comes_back_with_its_cut_its_rate_and_its_place() {
    let riding = FILM.replace(r#"["1au", 4, 9]"#, r#"["1au", 4, "-90000km"]"#);
    for (film, text, cut_camera) in [(FILM, false, false), (FILM, true, true), (&riding, false, false)] {
        let original = stage(film);
        let bytes = export(&original, text, cut_camera);
        assert_eq!(open(&bytes).json()["cameras"].as_array().unwrap().len(), 2 + usize::from(cut_camera));
        let copy = stage(&import(bytes, &Import::default()).unwrap().film);
        assert_same_camera(&copy, &original);
        let about =
            |film: &Film| (film.title().to_owned(), film.aspect(), film.shots()[1].name.clone(), film.shots()[1].start);
        assert_eq!(about(copy.film()), about(original.film()));
    }
}

#[test]
fn no_instant_falls_inside_a_cut_a_step_or_a_vanishing() {
    let film = "format = 1\nfps = 23.976\nactors.a.shape.sphere = 1\n\
        [[shots]]\nname = 'one'\nlength = 100.01\nactors.a.position = [1, 0, -9]\n\
        [[shots]]\nname = 'two'\nlength = 1\ncamera.position = [0, 1, 0]\n\
        actors.a.position = { spline = 'step', keys = [{ at = 0, value = [2, 0, -9] }, { at = 0.3, value = [3, 0, -9] }] }\n\
        actors.a.visible.keys = [{ at = 0, value = true, ease = 'hold' }, { at = 0.6, value = false }]";
    let file = open(&export(&stage(film), false, true));
    let (actor, camera, scale) =
        (play(&file, "a", "translation"), play(&file, "camera", "translation"), play(&file, "a", "scale"));
    let jumps = [
        (100.01, &actor, 0, [1.0, 2.0]),
        (100.01, &camera, 1, [0.0, 1.0]),
        (100.31, &actor, 0, [2.0, 3.0]),
        (100.61, &scale, 0, [1.0, 0.0]),
    ];
    for (at, channel, axis, [before, after]) in jumps {
        let value = |time: f64| channel(time)[axis];
        assert_eq!([value(at - 1e-4), value(at)], [before, after]);
        let every_instant = std::iter::successors(Some(at as f32 - 0.05), |time| Some(time.next_up()));
        assert!(every_instant.take(13_000).all(|time| [before, after].contains(&value(time.into()))));
    }
}

#[test]
fn a_large_world_is_recentred_and_a_small_one_is_not() {
    let original = stage(FILM);
    let file = open(&export(&original, false, false));
    let (block, camera) = (play(&file, "block", "translation"), play(&file, "in", "translation"));
    for number in 0..31 {
        let frame = sample(&original, original.film().rate().time_of(number));
        let (offset, time) =
            (DVec3::from(frame.actors[0].pose.position) - DVec3::from(frame.camera.position), frame.time.seconds());
        assert!((block(time) - camera(time)).distance(offset) < 1e-3 && camera(time).length() < 100.0);
    }
    let small = open(&export(&stage(&FILM.replace("\"1au\"", "40")), false, false));
    assert_eq!(play(&small, "in", "translation")(0.0), DVec3::new(40.0, 0.0, 20.0));
}

#[test]
fn lights_and_materials_are_there_and_a_still_film_has_no_animation() {
    let film = "format = 1\nshots = [{ name = 'a', length = 1 }]\n\
        [actors.a]\nshape.sphere = 1\nposition = [1, 2, -9]\ncolor = '#ff0000'\nglow = 4\nopacity = 0.5\nlight.intensity = 2";
    let file = open(&export(&stage(film), true, false));
    let (root, material) = (file.json(), &file.json()["materials"][0]);
    assert_eq!((root.get("animations"), &root["nodes"][0]["name"]), (None, &"a camera".into()));
    assert_eq!(material["pbrMetallicRoughness"]["baseColorFactor"], serde_json::json!([1, 0, 0, 0.5]));
    assert_eq!(material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4.0);
    let lights = &root["extensions"]["KHR_lights_punctual"]["lights"];
    assert_eq!(lights[0]["type"], "directional");
    let lamp = &lights[position(lights, |light| light["type"] == "point").unwrap()];
    assert!((lamp["intensity"].as_f64().unwrap() - 2.0 * 683.0 * std::f64::consts::PI).abs() < 0.01);
    assert_eq!(play(&file, "a light", "translation")(0.0), DVec3::new(1.0, 2.0, -9.0));
}

#[test]
fn a_model_is_copied_turned_and_posed_by_its_clip() {
    // An export with a patterned box that slides along +Z is itself a model with a texture and a clip.
    let slide = "format = 1\ntitle = 'slide'\nshots = [{ name = 'a', length = 1 }]\n[actors.box]\nshape.box = [2, 2, 2]\n\
        patterns = [{ kind = 'checker', color = '#000000' }]\nposition.keys = [{ at = 0, value = [0, 0, 3] }, { at = 1, value = [0, 0, 7] }]";
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("model.glb"), export(&stage(slide), false, false)).unwrap();
    let film = "format = 1\nshots = [{ name = 'a', length = 0.5 }]\n\
        actors.one = { model = 'model.glb', position = [10, 0, 0], clips = 'slide' }\nactors.two.model = 'model.glb'";
    std::fs::write(path("film.toml"), film).unwrap();
    let stage = Film::open(path("film.toml")).unwrap().prepare(&Assets::new()).unwrap();
    std::fs::write(path("out.glb"), export(&stage, false, false)).unwrap();

    let (model, file) = (Gltf::open(&path("out.glb")).unwrap(), GltfFile::open(&path("out.glb")).unwrap());
    let [least, most] = model.bounds().map(DVec3::from);
    assert!(
        least.distance(DVec3::new(-1.0, -1.0, -4.0)) + most.distance(DVec3::new(11.0, 1.0, -2.0)) < 1e-5,
        "{least} {most}"
    );
    assert_eq!(play(&file, "one: box", "translation")(0.5), DVec3::new(0.0, 0.0, 5.0));
    assert_eq!(play(&file, "two: box", "translation")(0.5), DVec3::new(0.0, 0.0, 3.0));
    assert_eq!(file.json()["images"].as_array().unwrap().len(), 1, "both actors share the picture");
    assert_eq!(model.texture(model.parts()[0].material.texture.unwrap()).unwrap().size(), [512, 512]);
}

#[test]
fn a_model_with_a_malformed_material_is_refused() {
    let shots = "format = 1\nshots = [{ name = 'a', length = 0.1 }]\n";
    let block = export(&stage(&format!("{shots}actors.box.shape.box = [2, 2, 2]")), true, false);
    let mut model: Value = serde_json::from_slice(&block).unwrap();
    model["materials"][0]["pbrMetallicRoughness"] = serde_json::json!([]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.gltf"), model.to_string()).unwrap();
    std::fs::write(folder.path().join("film.toml"), format!("{shots}actors.one.model = 'model.gltf'")).unwrap();
    let assets = Assets::new();
    let stage = Film::open(folder.path().join("film.toml")).unwrap().prepare(&assets).unwrap();
    let error = gltf::export(&stage, &assets, &Export::default()).unwrap_err().to_string();
    assert!(error.ends_with("model.gltf: materials[0].pbrMetallicRoughness must be an object"), "{error}");
}

#[test]
fn the_animation_lasts_as_long_as_the_film_though_only_one_shot_moves() {
    let film = "format = 1\n[[shots]]\nname = 'before'\nlength = 1\n[[shots]]\nname = 'move'\nlength = 2\n\
        camera.position.keys = [{ at = 0, value = [1, 0, 0] }, { at = 2, value = [3, 0, 0] }]\n\
        [[shots]]\nname = 'after'\nlength = 7";
    let bytes = export(&stage(film), false, false);
    let file = open(&bytes);
    let input = file.json()["animations"][0]["samplers"][0]["input"].as_u64().unwrap();
    let times = &file.json()["accessors"][input as usize];
    assert_eq!([&times["min"][0], &times["max"][0]], [0.0, 10.0]);
    let camera = play(&file, "move", "translation");
    for (time, x) in [(0.5, 1.0), (1.0, 1.0), (3.0, 3.0), (9.0, 3.0)] {
        // Keys are dropped if that moves nothing by 0.03 px. With no actor in view, that is 2.3 mm at 100 m.
        assert!((camera(time).x - x).abs() < 2.4e-3, "at {time} s");
    }
    assert_same_camera(&stage(&import(bytes, &Import::default()).unwrap().film), &stage(film));
}

#[test]
fn an_actor_holds_still_between_the_times_that_it_is_on_stage() {
    // Actor n waits hidden at x = n. In shots n and n + 12 it is shown, with its lamp, rising at a metre a second.
    // The camera leaps far away for shot 18, so from there the file has another origin.
    let actor = |n| {
        format!("actors.a{n} = {{ shape.sphere = 1, position = [{n}, 0, -9], visible = false, light.intensity = 1 }}\n")
    };
    let shot = |shot: i32| {
        let (n, far) = (shot % 12, if shot == 18 { 50_000 } else { 0 });
        let keys = format!("[{{ at = 0, value = [{n}, 1, -9] }}, {{ at = 1, value = [{n}, 2, -9] }}]");
        let shown = format!("actors.a{n} = {{ visible = true, position = {{ spline = 'linear', keys = {keys} }} }}");
        format!("[[shots]]\nname = 's{shot}'\nlength = 1\ncamera.position = [0, 0, {far}]\n{shown}\n")
    };
    let film: String = (0..12).map(actor).chain((0..24).map(shot)).collect();
    let file = open(&export(&stage(&format!("format = 1\n{film}")), false, false));
    let channels = file.json()["animations"][0]["channels"].clone();
    for n in 0..12 {
        let [place, scale] = ["translation", "scale"].map(|path| play(&file, &format!("a{n}"), path));
        let lights = &file.json()["extensions"]["KHR_lights_punctual"]["lights"];
        let light = position(lights, |light| light["name"] == format!("a{n} light")).unwrap();
        let pointer = format!("/extensions/KHR_lights_punctual/lights/{light}/intensity");
        let channel = position(&channels, |c| c["target"]["extensions"]["KHR_animation_pointer"]["pointer"] == pointer);
        let intensity = file.sampler(0, channel.unwrap(), 1).unwrap();
        for (shot, share) in (0..24).flat_map(|shot| [0.0, 0.5, 0.99].map(|share| (shot, share))) {
            let (time, is_shown) = (f64::from(shot) + share, shot % 12 == n);
            let z = if shot == 18 { -50_009.0 } else { -9.0 };
            let expected = DVec3::new(n.into(), if is_shown { 1.0 + share } else { 0.0 }, z);
            // From 50 km away, 0.03 px is over a metre.
            assert!(place(time).distance(expected) < if shot == 18 { 1.5 } else { 1e-3 }, "a{n} at {time} s");
            assert_eq!((scale(time).x == 1.0, scale(time).x == 0.0), (is_shown, !is_shown), "a{n} at {time} s");
            assert_eq!(intensity.eval::<1>(time, 0)[0] > 0.0, is_shown, "the lamp of a{n} at {time} s");
        }
    }
}

#[test]
fn each_of_many_spawns_flies_only_during_its_life() {
    let times: Vec<i32> = (0..20).collect();
    let film = format!(
        "format = 1\ncues.fire.at = {times:?}\nactors.gun.position = [0, 0, -9]\nshots = [{{ name = 'a', length = 21 }}]\n\
         actors.spark = {{ shape.sphere = 0.1, spawn = {{ on = 'fire', from = 'gun', velocity = [0, 2, 0], life = 0.7 }} }}"
    );
    let stage = stage(&film);
    let file = open(&export(&stage, false, false));
    let sparks = stage.film().actors().iter().filter(|actor| actor.name.ends_with(|last: char| last.is_ascii_digit()));
    let sparks: Vec<_> = sparks.collect();
    assert_eq!(sparks.len(), 20);
    for (born, spark) in (0..20).map(f64::from).zip(sparks) {
        let [place, scale] = ["translation", "scale"].map(|path| play(&file, &spark.name, path));
        for age in [0.0, 0.3, 0.69] {
            assert!(place(born + age).distance(DVec3::new(0.0, 2.0 * age, -9.0)) < 2e-3 && scale(born + age).x == 1.0);
        }
        let mut outside = [0.0, born - 0.01, born + 0.71, 21.0].into_iter().filter(|&time| born > 0.0 || time > 0.0);
        assert!(outside.all(|time| scale(time).x == 0.0), "{}", spark.name);
    }
}
