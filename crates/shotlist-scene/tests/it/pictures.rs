//! KTX2 and large textures.

use crate::draft::{Draft, TRIANGLE};
use serde_json::json;
use shotlist_scene::Gltf;

fn textured(picture: &[u8], texture: serde_json::Value) -> Gltf {
    let mut draft = Draft::new(&TRIANGLE);
    draft.attribute("TEXCOORD_0", "VEC2", &[0.0; 6]);
    draft.primitive()["material"] = 0.into();
    draft.json["images"] = json!([{ "bufferView": draft.view(picture) }]);
    draft.json["textures"] = json!([texture]);
    draft.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    draft.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    draft.open().unwrap()
}

/// A KTX2 file of UASTC blocks in a row, each four texels square and of one colour.
fn ktx2(colors: &[[u8; 4]]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let bytes = 16 * colors.len() as u32;
    let header = words(&[0, 1, 4 * colors.len() as u32, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0]);
    let level = words(&[160, 0, bytes, 0, bytes, 0]);
    // Its colour model is 166, which is UASTC, and its one sample is RGBA.
    let description = words(&[
        44,
        0,
        2 | 40 << 16,
        166 | 1 << 8 | 2 << 16,
        3 | 3 << 8,
        16,
        0,
        127 << 16 | 3 << 24,
        0,
        0,
        u32::MAX,
        0,
        0,
        0,
    ]);
    // A solid block is the five bits of mode 8, and then its colour.
    let blocks = colors.iter().flat_map(|&color| (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes());
    [b"\xABKTX 20\xBB\r\n\x1A\n".to_vec(), header, level, description, blocks.collect()].concat()
}

#[test]
fn a_ktx2_texture_is_read_and_a_damaged_one_is_named() {
    let (file, source) = (
        ktx2(&[[255, 0, 0, 255], [0, 255, 0, 51]]),
        json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }),
    );
    let model = textured(&file, source.clone());
    assert_eq!(
        [0.25, 0.75].map(|u| model.texture(0).unwrap().sample([u, 0.5], 0.0)),
        [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.2]]
    );
    assert!(
        textured(&file[..170], source).texture(0).is_err_and(|error| error.cause.contains("image 0: it is damaged"))
    );
}

#[test]
fn a_large_texture_has_all_its_detail_when_that_is_asked_for() {
    let stripes = image::RgbImage::from_fn(4096, 2, |x, _| [[0; 3], [255; 3]][x as usize % 2].into());
    let mut png = std::io::Cursor::new(Vec::new());
    stripes.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let model = textured(png.get_ref(), json!({ "source": 0 }));
    let texture = model.texture(0).unwrap();
    assert_eq!(texture.size(), [4096, 2]);
    for footprint in [8.0, 2.0] {
        assert!((texture.sample([0.3, 0.5], footprint / 4096.0)[0] - 0.5).abs() < 0.005);
    }
    assert_eq!([0.5, 1.5].map(|x| texture.sample([x / 4096.0, 0.25], 0.0)[0]), [0.0, 1.0]);
}
