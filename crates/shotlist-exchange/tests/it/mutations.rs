//! Damaged files give an error, or a film that loads. They never panic or hang.

use crate::gltf_in::{crane, import};
use crate::{FILM, stage};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shotlist_exchange::{Error, Export, Import, Imported, chan};
use std::sync::LazyLock;

static GLB: LazyLock<Vec<u8>> =
    LazyLock::new(|| crate::gltf_out::export(&stage(&FILM.replace("shape =", "# ")), false, false));
static CHAN: LazyLock<Vec<u8>> = LazyLock::new(|| chan::export(&stage(FILM), &Export::default()).unwrap().bytes);

/// An error must hold one of `places`.
fn check(result: Result<Imported, Error>, places: &[&str]) {
    match result {
        Ok(imported) => assert!(stage(&imported.film).film().frame_count() > 0),
        Err(error) => assert!(places.iter().any(|place| error.to_string().contains(place)), "{error}"),
    }
}

fn damaged(original: &[u8], edits: Vec<(Index, u8)>, cut: Option<Index>) -> Vec<u8> {
    let mut bytes = original.to_vec();
    edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
    bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(original.len())));
    bytes
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    value.as_object().into_iter().flatten().for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
    value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
    found.push(at);
}

fn odd_values() -> Vec<Value> {
    vec![
        json!(null),
        json!(0),
        json!(1),
        json!(3),
        json!(-1),
        json!(1e30),
        json!(1e-30),
        json!(u32::MAX),
        json!(""),
        json!([]),
        json!({}),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn chan_bytes(
        edits in prop::collection::vec((any::<Index>(), select(b"0123456789-e., \n#x\xff".to_vec())), 0..4),
        cut in prop::option::weighted(0.3, any::<Index>()),
    ) {
        let places = ["line ", "it has no frames", "its camera does not make a film: "];
        check(chan::import("t", &damaged(&CHAN, edits, cut), &Import::default()), &places);
    }

    #[test]
    fn glb_bytes(edits in prop::collection::vec(any::<(Index, u8)>(), 1..4), cut in prop::option::weighted(0.1, any::<Index>())) {
        check(import(damaged(&GLB, edits, cut), &Import::default()), &["in.gltf: "]);
    }

    #[test]
    fn gltf_values(place: Index, value in select(odd_values())) {
        let (mut file, mut places) = (crane(), Vec::new());
        file["nodes"][2]["extras"] = json!({ "shotlist": { "start": 1, "end": 2, "origins": [1, 0, 0, 0, 2, 5, 5, 5] } });
        pointers(&file, String::new(), &mut places);
        *file.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        check(import(file.to_string(), &Import::default()), &["in.gltf: "]);
    }
}
