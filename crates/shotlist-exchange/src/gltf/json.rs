//! Reading a file's JSON, in which anything may be missing or of the wrong type.

use serde_json::Value;

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(super) fn indices(list: &Value) -> impl Iterator<Item = usize> {
    items(list).filter_map(index)
}

/// Some of an object's keys.
pub(super) fn pick(object: &Value, keys: &[&str]) -> Value {
    let entry = |&key: &&str| Some((key.to_owned(), object.get(key).filter(|value| !value.is_null())?.clone()));
    Value::Object(keys.iter().filter_map(entry).collect())
}
