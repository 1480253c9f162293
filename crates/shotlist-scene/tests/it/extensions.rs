//! glTF's extensions, and what its standard allows but few files do. `.ci/checks/models.sh` covers compression.

use crate::draft::{Draft, TRIANGLE, near};
use serde_json::{Value, json};
use shotlist::{Film, Model};
use shotlist_scene::{Alpha, Assets, Material};

fn material(written: Value) -> Material {
    let mut draft = Draft::new(&TRIANGLE);
    draft.primitive()["material"] = draft.push("materials", written).into();
    draft.open().unwrap().parts()[0].material
}

#[test]
fn extras_may_hold_anything_and_an_integer_may_have_a_point() {
    for extras in [json!(null), json!(7), json!("text"), json!([1])] {
        let mut draft = Draft::new(&TRIANGLE);
        draft.json["meshes"][0]["extras"] = extras;
        (draft.json["accessors"][0]["count"], draft.json["nodes"][0]["mesh"]) = (json!(3.0), json!(0.0));
        assert_eq!(draft.open().unwrap().parts()[0].triangles.len(), 1);
    }
}

#[test]
fn instances_are_placed_in_their_node() {
    let mut draft = Draft::new(&TRIANGLE);
    let places = draft.floats("VEC3", &[-2.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let scales = draft.floats("VEC3", &[1.0, 1.0, 1.0, 3.0, 3.0, 3.0]);
    let instancing = json!({ "attributes": { "TRANSLATION": places, "SCALE": scales } });
    draft.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": instancing });
    draft.json["nodes"][0]["scale"] = json!([10, 1, 1]);
    let model = draft.open().unwrap();
    assert_eq!(model.parts().len(), 2);
    assert_eq!(model.bounds(), [[-20.0, 0.0, 0.0], [50.0, 3.0, 0.0]]);

    draft.json["accessors"][scales]["count"] = 1.into();
    assert!(draft.open().err().unwrap().cause.contains("node 0: its instances' SCALE"));
}

#[test]
fn glass_is_see_through_and_metal_is_not() {
    let glass = |metallic: f64| {
        let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
        material(json!({ "pbrMetallicRoughness": { "metallicFactor": metallic }, "extensions": extensions }))
    };
    assert!(glass(0.0).alpha == Alpha::Blend && glass(0.0).color[3] < 0.25);
    assert_eq!(glass(1.0).alpha, Alpha::Opaque);
}

#[test]
fn specular_glossiness_keeps_its_colour_and_its_gloss() {
    let old = json!({ "diffuseFactor": [0.5, 0.25, 0, 1], "glossinessFactor": 0.75 });
    let read = material(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": old } }));
    assert_eq!((read.color, read.metallic, read.roughness), ([0.5, 0.25, 0.0, 1.0], 0.0, 0.25));
}

#[test]
fn a_webp_texture_is_read() {
    let mut webp = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, [0, 255, 0].into()).write_to(&mut webp, image::ImageFormat::WebP).unwrap();
    let mut draft = Draft::new(&TRIANGLE);
    draft.attribute("TEXCOORD_0", "VEC2", &[0.0; 6]);
    draft.json["images"] = json!([{ "bufferView": draft.view(webp.get_ref()), "mimeType": "image/webp" }]);
    draft.json["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    draft.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    (draft.json["extensionsRequired"], draft.primitive()["material"]) = (json!(["EXT_texture_webp"]), 0.into());
    near(draft.open().unwrap().texture(0).unwrap().sample([0.5; 2], 0.0), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_refinement_is_a_warning_and_a_misnamed_clip_gets_a_useful_hint() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    for (index, name) in ["Idle", "Walking_A"].into_iter().enumerate() {
        draft.clip(0, "scale", "LINEAR", &[0.0], &[1.0; 3]);
        draft.json["animations"][index]["name"] = name.into();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), draft.glb()).unwrap();
    let prepare = |clip: &str| {
        let actor = format!("actors.a = {{ model = '{}', clips = '{clip}' }}", folder.path().join("a.glb").display());
        Film::parse(&format!("format = 1\n{actor}\nshots = [{{ name = 'a', length = 1 }}]"))
            .unwrap()
            .prepare(&Assets::new())
    };
    assert!(prepare("Idle").unwrap().warnings()[0].message.contains("requires `KHR_materials_sheen`"));
    assert!(prepare("walk").is_ok());
    assert_eq!(prepare("walking").err().unwrap().list()[0].hint, "did you mean `Walking_A`?");
}
