//! Generated meshes, baked patterns, and queries against them.

use glam::DVec3;
use shotlist::{Film, Frame, Shape, Time};
use shotlist_scene::{Assets, Mesh, Paint, Solids};
use std::f64::consts::PI;

fn film(actors: &str) -> Film {
    Film::parse(&format!("format = 1\n{actors}\n[[shots]]\nname = 'only'\nlength = 1"))
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn shape(keys: &str) -> Shape {
    film(&format!("actors.thing.shape = {{ {keys} }}")).bodies()[0].shape.clone()
}

/// Each closed shape and its volume.
fn solids() -> [(&'static str, f64); 10] {
    [
        ("sphere = 2", 32.0 * PI / 3.0),
        ("box = [1, 2, 3]", 6.0),
        ("box = [2, 2, 2], bevel = 0.5", 4.0 + 0.75 * PI + PI / 6.0),
        ("cylinder = { radius = 1, height = 3 }", 3.0 * PI),
        ("cone = { radius = 1, height = 3 }", PI),
        ("capsule = { radius = 1, height = 2 }", 10.0 * PI / 3.0),
        ("torus = { radius = 2, tube = 0.5 }", PI * PI),
        ("prism = { sides = 4, radius = 1, height = 3 }", 6.0),
        ("loft = [{ z = 0, size = [0, 0] }, { z = 3, size = [2, 4] }]", 2.0 * PI),
        ("loft = [{ z = 0, size = [2, 0], round = 0 }, { z = 3, size = [2, 1], x = 1, round = 0 }]", 3.0),
    ]
}

fn corners(values: &[[f32; 3]], triangle: [u32; 3]) -> [DVec3; 3] {
    triangle.map(|corner| DVec3::from(values[corner as usize].map(f64::from)))
}

#[test]
fn meshes_are_closed_and_face_outwards() {
    for (keys, expected) in solids() {
        let mesh = Mesh::with_sides(&shape(keys), 128).unwrap();
        let (mut volume, mut gap) = (0.0, DVec3::ZERO);
        for &triangle in &mesh.triangles {
            let [a, b, c] = corners(&mesh.positions, triangle);
            let area = (b - a).cross(c - a);
            (volume, gap) = (volume + a.dot(area) / 6.0, gap + area);
            assert!(
                corners(&mesh.normals, triangle).iter().all(|normal| normal.dot(area.normalize()) > 0.95),
                "{keys}"
            );
        }
        assert!((volume / expected - 1.0).abs() < 0.005 && gap.length() < 1e-5, "{keys}: volume {volume}, gap {gap}");
    }
}

#[test]
fn uvs_fit_in_the_unit_square_without_overlap() {
    let sheets = ["plane = [2, 3]", "ring = { radius = 2, inner = 1 }"];
    for keys in solids().map(|(keys, _)| keys).into_iter().chain(sheets) {
        let mesh = Mesh::with_sides(&shape(keys), 16).unwrap();
        assert!(mesh.uvs.as_flattened().iter().all(|part| (0.0..=1.0).contains(part)), "{keys}");
        assert_eq!(mesh.double_sided, sheets.contains(&keys));
        for probe in (1..200).map(|i| (glam::Vec2::new(0.754_877_7, 0.569_840_3) * i as f32).fract()) {
            let covers = |triangle: &&[u32; 3]| {
                let [a, b, c] = triangle.map(|corner| glam::Vec2::from(mesh.uvs[corner as usize]) - probe);
                a.perp_dot(b) * b.perp_dot(c) > 0.0 && b.perp_dot(c) * c.perp_dot(a) > 0.0
            };
            assert!(mesh.triangles.iter().filter(covers).count() <= 1, "{keys}");
        }
    }
}

fn bake(shape: &str, pattern: &str, size: [u32; 2]) -> Vec<u8> {
    let film =
        film(&format!("actors.thing = {{ shape = {{ {shape} }}, patterns = [{{ color = '#ff0000', {pattern} }}] }}"));
    let shape = &film.bodies()[0].shape;
    Paint::new(&film.finishes()[0], shape).unwrap().bake(&Mesh::new(shape).unwrap(), [0.0, 0.0, 1.0], size)
}

#[test]
fn a_baked_checker_has_its_count_of_squares() {
    let texels = bake("plane = 8", "kind = 'checker', count = 4", [32, 32]);
    for (index, texel) in texels.chunks(4).enumerate() {
        let painted = (index % 32 / 8 + index / 32 / 8) % 2 == 0;
        assert_eq!(texel, if painted { [255, 0, 0, 255] } else { [0, 0, 255, 255] }, "texel {index}");
    }
}

#[test]
fn patterns_paint_about_their_share() {
    for (kind, cover) in ["land", "clouds", "panels"].into_iter().flat_map(|kind| [(kind, 0.2), (kind, 0.7)]) {
        let texels = bake("plane = 1", &format!("kind = '{kind}', count = 24, cover = {cover}"), [1024, 1024]);
        let share = texels.chunks(4).filter(|texel| texel[0] > texel[2]).count() as f64 / (1024.0 * 1024.0);
        assert!((share - cover).abs() < 0.07, "{kind} covers {share}, not {cover}");
    }
}

#[test]
fn bands_open_gaps_in_a_ring_only() {
    let faintest =
        |shape| bake(shape, "kind = 'bands', count = 30", [4, 512]).chunks(4).map(|texel| texel[3]).min().unwrap();
    assert!(faintest("ring = { radius = 2, inner = 1 }") < 40);
    assert_eq!(faintest("sphere = 1"), 255);
}

fn staged(actors: &str) -> (Solids, Frame) {
    let (film, assets) = (film(actors), Assets::new());
    let stage = film.prepare(&assets).unwrap();
    let mut frame = stage.frame();
    stage.sample(Time::ZERO, &mut frame);
    (Solids::new(film.bodies(), &assets).unwrap(), frame)
}

const AU: f64 = 1.496e11;

fn yard() -> (Solids, Frame) {
    staged(&format!(
        "actors.a = {{ shape.box = [1, 1, 1], scale = [4, 2, 6], aim.yaw = 90, position = [{AU}, 0, -10] }}
        actors.b = {{ shape.sphere = 2, position = [{AU}, 0, -20] }}
        actors.c = {{ shape.sphere = 2, position = [{AU}, 0, -3], visible = false }}
        actors.d = {{ shape.plane = 1000, position = [{AU}, -5, 0] }}
        actors.e = {{ shape.torus = {{ radius = 2, tube = 0.5 }}, position = [{AU}, 50, 0] }}"
    ))
}

#[test]
fn a_ray_finds_the_nearest_visible_surface() {
    let (solids, frame) = yard();
    let cast = |direction, reach, skip| {
        let hit = solids.cast(&frame, [AU, 0.0, 0.0], direction, reach, |actor| actor != skip)?;
        Some((hit.actor, (hit.distance * 1e6).round() / 1e6, hit.normal.map(f64::round)))
    };
    assert_eq!(cast([0.0, 0.0, -7.0], f64::INFINITY, 9), Some((0, 8.0, [0.0, 0.0, 1.0])));
    assert_eq!(cast([0.0, 0.0, -1.0], f64::INFINITY, 0), Some((1, 18.0, [0.0, 0.0, 1.0])));
    assert_eq!(cast([12.0, -5.0, 0.0], 100.0, 9), Some((3, 13.0, [0.0, 1.0, 0.0])));
    // Short of the box, through the torus's hole, and nowhere.
    assert_eq!([cast([0.0, 0.0, -1.0], 7.9, 9), cast([0.0, 1.0, 0.0], 99.0, 9), cast([0.0; 3], 9.0, 9)], [None; 3]);
}

#[test]
fn clearance_is_negative_inside_and_only_there() {
    let (solids, frame) = yard();
    let cases = [
        ([0.0, 0.0, -7.0], Some((0, 1.0))),
        ([6.0, 0.0, -4.0], Some((0, 5.0))),
        ([0.0, 0.25, -10.0], Some((0, -0.75))),
        ([0.0, 0.5, -20.0], Some((1, -1.5))),
        ([0.0, -6.0, 0.0], Some((3, 1.0))),
        ([0.0, 50.0, 0.0], Some((4, 1.5))),
        ([2.0, 50.0, 0.0], Some((4, -0.5))),
        ([0.0, 25.0, 0.0], None),
    ];
    for ([x, y, z], expected) in cases {
        let found = solids.clearance(&frame, [AU + x, y, z], 10.0, |actor| actor != 3 || y < 0.0);
        assert_eq!(found.map(|found| (found.actor, (found.distance * 100.0).round() / 100.0)), expected);
    }
}

#[test]
fn a_model_is_hit_where_its_clip_has_put_it() {
    let mut draft = crate::draft::Draft::new(&crate::draft::TRIANGLE);
    draft.clip(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, -3.0, 0.0, 0.0, -4.0]);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("slide.glb");
    std::fs::write(&file, draft.glb()).unwrap();
    for (clips, expected) in [("", 1.0), ("clips = [{ clip = 0 }]", 4.0)] {
        let (solids, frame) =
            staged(&format!("[actors.a]\nmodel = {{ file = '{}', forward = '-z' }}\n{clips}", file.display()));
        let hit = solids.cast(&frame, [0.2, 0.2, 1.0], [0.0, 0.0, -1.0], 9.0, |_| true).unwrap();
        assert!((hit.distance - expected).abs() < 1e-6);
    }
}

#[test]
fn only_what_hides_the_subject_pulls_the_camera_in() {
    let depth = |other: &str| {
        let film = film(&format!(
            "actors.hero.shape.sphere = 0.3
            actors.other = {{ shape.box = [1, 1, 1], position = [0, 0, 5], {other} }}
            camera = {{ position = [0, 0, 10], keep_in_view = 'hero' }}"
        ));
        let assets = Assets::new();
        let stage = assets.keep_in_view(&film.prepare(&assets).unwrap()).unwrap();
        let mut frame = stage.frame();
        stage.sample(Time::from_seconds(0.5), &mut frame);
        frame.camera.position[2]
    };
    // The near face is at 4.5 m, and the margin is 0.2 m.
    crate::draft::near(["opacity = 1", "opacity = 0.2", "parent = 'hero'"].map(depth), [4.3, 10.0, 10.0]);
}
