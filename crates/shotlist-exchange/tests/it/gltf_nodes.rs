//! `hide`, `nodes` and spot lights in an exported glTF.

use crate::gltf_out::export;
use shotlist::{Film, Model, Time};
use shotlist_scene::{Assets, GltfFile, Solids};

#[test]
fn an_export_blocks_the_same_rays_as_the_film() {
    let folder = tempfile::tempdir().unwrap();
    let triangle = |name, x: i32| format!("o {name}\nv {x} 0 0\nv {} 0 0\nv {x} 1 0\nf -3 -2 -1\n", x + 1);
    let parts = [triangle("wall", 0), triangle("sword", 2), triangle("door", 4), triangle("ghost", 6)];
    std::fs::write(folder.path().join("set.obj"), parts.concat()).unwrap();
    let open = |name: &str, keys: &str| {
        let text =
            format!("format = 1\nshots = [{{ name = 'a', length = 2 }}]\n[actors.set]\nmodel.forward = '-z'\n{keys}");
        std::fs::write(folder.path().join(name), text).unwrap();
        Film::open(folder.path().join(name)).unwrap().prepare(&Assets::new()).unwrap()
    };
    let original = open(
        "film.toml",
        "model.file = 'set.obj'\nmodel.hide = ['sw*']\nlight = { kind = 'spot', angle = 60, softness = 0.5 }
        nodes.door.offset = { keys = [{ at = 0, value = [0, 0, 0] }, { at = 2, value = [0, 0, 2] }], spline = 'linear' }
        nodes.ghost.visible.keys = [{ at = 0, value = true }, { at = 1, value = false }]",
    );
    let file = folder.path().join("out.glb");
    std::fs::write(&file, export(&original, false, false)).unwrap();
    assert_eq!(Assets::new().gltf(&file).unwrap().clips().len(), 1);
    let copy = open("copy.toml", "model.file = 'out.glb'\nclips = [{ clip = 0, loop = false }]");
    for stage in [original, copy] {
        let (mut frame, solids) = (stage.frame(), Solids::new(stage.film().bodies(), &Assets::new()).unwrap());
        for (seconds, expected) in
            [(0.99, [Some(500), None, Some(401), Some(500)]), (1.0, [Some(500), None, Some(400), None])]
        {
            stage.sample(Time::from_seconds(seconds), &mut frame);
            let hit = |x| solids.cast(&frame, [x, 0.2, 5.0], [0.0, 0.0, -1.0], 9.0, |_| true);
            assert_eq!([0.2, 2.2, 4.2, 6.2].map(|x| hit(x).map(|hit| (100.0 * hit.distance).round() as i32)), expected);
        }
    }
    let file = GltfFile::open(&file).unwrap();
    let spot = &file.json()["extensions"]["KHR_lights_punctual"]["lights"][2]["spot"];
    assert_eq!(
        ["innerConeAngle", "outerConeAngle"].map(|key| spot[key].as_f64().unwrap().to_degrees().round()),
        [15.0, 30.0]
    );
}
