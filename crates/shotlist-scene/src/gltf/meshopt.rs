//! Buffer views that meshoptimizer has compressed.

use super::container::{Container, slice};
use super::schema::take_extension;
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;
use serde_json::Value;

const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const DAMAGED: &str = "its meshopt data is damaged";

/// Whether a buffer is only there for compressed views to be unpacked into.
pub(super) fn is_placeholder(buffer: &Value) -> bool {
    NAMES.iter().any(|name| buffer["extensions"][name]["fallback"] == true)
}

/// Points each compressed view at its unpacked bytes, and says whether there was any.
pub(super) fn unpack(container: &mut Container) -> Result<bool, String> {
    let mut found = false;
    for index in 0..container.root.buffer_views.len() {
        let view = &mut container.json["bufferViews"][index];
        let Some(packed) = NAMES.iter().find_map(|name| take_extension(view, name)) else { continue };
        let bytes = decode(container, &packed).map_err(|cause| format!("buffer view {index}: {cause}"))?;
        let plain = container.add_buffer(bytes);
        let view = &mut container.json["bufferViews"][index];
        (view["buffer"], view["byteOffset"]) = (plain["buffer"].clone(), 0.into());
        found = true;
    }
    Ok(found)
}

fn decode(container: &Container, packed: &Value) -> Result<Vec<u8>, String> {
    let number = |key: &str| packed[key].as_u64().ok_or(format!("its meshopt compression has no {key}"));
    let source = container.buffer(number("buffer")? as usize).unwrap_or_default();
    let source = slice(source, number("byteOffset").unwrap_or(0), number("byteLength")?);
    let source = source.ok_or("its meshopt data runs past the end of its buffer")?;
    let (count, stride) = (number("count")?, number("byteStride")?);
    container.spend(count.saturating_mul(stride.max(4)) / 4)?;
    let (count, stride) = (count as usize, stride as usize);
    let mode = packed["mode"].as_str().unwrap_or_default();
    match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut bytes = vec![0; count * stride];
            decode_vertex_buffer(&mut bytes, count, stride, source).map_err(|_| DAMAGED)?;
            unfilter(&mut bytes, packed["filter"].as_str().unwrap_or("NONE"), stride)?;
            Ok(bytes)
        }
        ("TRIANGLES" | "INDICES", 2 | 4) if mode == "INDICES" || count % 3 == 0 => {
            let mut indices = vec![0_u32; count];
            let decode = if mode == "INDICES" { decode_index_sequence } else { decode_index_buffer };
            decode(&mut indices, source).map_err(|_| DAMAGED)?;
            Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
        }
        _ => Err(format!("meshopt has no mode `{mode}` for {count} elements of {stride} bytes")),
    }
}

/// Undoes a filter, which stores numbers in a form that compresses better.
fn unfilter(bytes: &mut [u8], filter: &str, stride: usize) -> Result<(), String> {
    fn apply<T, const N: usize>(bytes: &mut [u8], from: fn([u8; N]) -> T, to: fn(T) -> [u8; N], filter: fn(&mut [T])) {
        let words = bytes.as_chunks_mut().0;
        let mut numbers: Vec<T> = words.iter().copied().map(from).collect();
        filter(&mut numbers);
        words.iter_mut().zip(numbers).for_each(|(word, number)| *word = to(number));
    }
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => apply(bytes, i8::from_le_bytes, i8::to_le_bytes, filters::decode_filter_oct8),
        ("OCTAHEDRAL", 8) => apply(bytes, i16::from_le_bytes, i16::to_le_bytes, filters::decode_filter_oct16),
        ("QUATERNION", 8) => apply(bytes, i16::from_le_bytes, i16::to_le_bytes, filters::decode_filter_quat),
        ("EXPONENTIAL", _) => apply(bytes, u32::from_le_bytes, u32::to_le_bytes, filters::decode_filter_exp),
        ("COLOR", 4) => filters::decode_filter_color8(bytes),
        ("COLOR", 8) => apply(bytes, u16::from_le_bytes, u16::to_le_bytes, filters::decode_filter_color16),
        _ => return Err(format!("meshopt has no filter `{filter}` for elements of {stride} bytes")),
    }
    Ok(())
}
