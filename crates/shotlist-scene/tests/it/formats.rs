//! VRM and OBJ. FBX is compared with Blender in `.ci/checks/poses.sh`.

use crate::draft::{Draft, near};
use crate::posed::prepare;
use serde_json::json;
use shotlist::Model;
use shotlist_scene::{Assets, Gltf};

#[test]
fn both_versions_of_vrm_face_forward_unless_the_film_says_otherwise() {
    // Its nose is at −Z in the file if it is of version 0, and at +Z otherwise.
    for (extension, nose, forward, expected) in
        [("VRM", -1.0, "", -1.0), ("VRMC_vrm", 1.0, "", -1.0), ("VRM", -1.0, ", forward = '+z'", 1.0)]
    {
        let mut draft = Draft::new(&[0.0, 0.0, nose, 1.0, 0.0, nose, 0.0, 1.0, nose]);
        draft.json["extensions"] = json!({ extension: {} });
        let stage = prepare(&draft, &format!("actors.ann.model = {{ file = 'body.glb'{forward} }}"), &Assets::new());
        near([stage.unwrap().bounds(0).unwrap()[0][2]], [expected]);
    }
}

const SQUARE: &str = "mtllib C:\\Art\\crate.mtl\no lid\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl wood\nf 1/1 2/2 3/3 4/4\n";

fn open_obj(text: &str, materials: &str) -> Result<Gltf, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("textures")).unwrap();
    image::RgbImage::from_fn(1, 2, |_, y| [255 * y as u8, 0, 0].into())
        .save(folder.path().join("textures/wood.tga"))
        .unwrap();
    std::fs::write(folder.path().join("crate.mtl"), materials).unwrap();
    std::fs::write(folder.path().join("crate.OBJ"), text).unwrap();
    Gltf::open(&folder.path().join("crate.OBJ")).map_err(|error| error.cause)
}

#[test]
fn an_obj_finds_its_files_beside_it_and_keeps_its_texture_upright() {
    let model = open_obj(
        &format!("\u{FEFF}{}", SQUARE.replace('\n', "\r\n")),
        "newmtl wood\nKd 0.5 0.5 0.5\nmap_Kd D:\\old\\wood.tga",
    )
    .unwrap();
    assert_eq!((model.bounds(), model.bones()), ([[0.0; 3], [2.0, 1.0, 0.0]], &["lid".to_owned()][..]));
    let part = &model.parts()[0];
    let top = part.positions.iter().position(|point| point[1] == 1.0).unwrap();
    assert_eq!((part.triangles.len(), part.uvs[top][1], part.material.color), (2, 0.0, [1.0; 4]));
    let texture = model.texture(part.material.texture.unwrap()).unwrap();
    assert_eq!([0.25, 0.75].map(|v| texture.sample([0.5, v], 0.0)[0]), [0.0, 1.0]);
}

#[test]
fn a_texture_that_is_nowhere_leaves_the_colour_and_is_named() {
    let model = open_obj(SQUARE, "newmtl wood\nKd 0.5 0.25 0\nmap_Kd ../art/wood.psd").unwrap();
    assert_eq!(
        (model.parts()[0].material.color, model.missing_files()),
        ([0.5, 0.25, 0.0, 1.0], &["wood.psd".to_owned()][..])
    );
}

#[test]
fn a_file_that_is_no_model_is_refused() {
    assert!(open_obj("a shopping list\n", "").is_err_and(|cause| cause.contains("no faces")));
}
