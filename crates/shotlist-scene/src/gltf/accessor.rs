//! Typed arrays out of buffers, with every length checked first.

use super::container::{Container, slice};
use super::lookup;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index};

/// A kind of number to read components as.
pub(super) trait Number: Copy + Default {
    fn from_component(value: f64) -> Option<Self>;
}

impl Number for f32 {
    fn from_component(value: f64) -> Option<Self> {
        value.is_finite().then_some(value as f32)
    }
}

impl Number for u32 {
    fn from_component(value: f64) -> Option<Self> {
        (f64::from(value as u32) == value).then_some(value as u32)
    }
}

/// How the elements of an array lie in their bytes.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    normalized: bool,
    width: usize,
}

impl Container {
    /// An accessor whose elements have `N` components.
    pub fn read<T: Number, const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[T; N]>, String> {
        let (numbers, width) = self.read_flat(index)?;
        if width != N {
            return Err(format!("accessor {index} has {width} components to an element, expected {N}"));
        }
        Ok(numbers.as_chunks().0.to_vec())
    }

    /// An accessor's components, and how many make an element.
    pub fn read_flat<T: Number>(&self, index: Index<Accessor>) -> Result<(Vec<T>, usize), String> {
        let accessor = lookup(&self.root.accessors, index, "accessor")?;
        self.unpack(accessor).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// How many numbers an accessor has, without reading them.
    pub fn count_numbers(&self, index: Index<Accessor>) -> Result<usize, String> {
        let accessor = lookup(&self.root.accessors, index, "accessor")?;
        let Checked::Valid(kind) = accessor.type_ else { return Err(format!("accessor {index}: its type is unknown")) };
        Ok((accessor.count.0 as usize).saturating_mul(kind.multiplicity()))
    }

    fn unpack<T: Number>(&self, accessor: &Accessor) -> Result<(Vec<T>, usize), String> {
        let (Checked::Valid(component), Checked::Valid(kind)) = (&accessor.component_type, &accessor.type_) else {
            return Err("its type is unknown".into());
        };
        let layout = Layout { component: component.0, normalized: accessor.normalized, width: kind.multiplicity() };
        let count = accessor.count.0;
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, layout)?,
            None => {
                self.spend(count.saturating_mul(layout.width as u64))?;
                vec![T::default(); count as usize * layout.width]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let Checked::Valid(component) = &indices.component_type else {
                return Err("its sparse indices are of an unknown type".into());
            };
            let scalar = Layout { component: component.0, normalized: false, width: 1 };
            let places: Vec<u32> = self.elements(indices.buffer_view, indices.byte_offset.0, sparse.count.0, scalar)?;
            let values: Vec<T> = self.elements(values.buffer_view, values.byte_offset.0, sparse.count.0, layout)?;
            for (&place, value) in places.iter().zip(values.chunks(layout.width)) {
                if u64::from(place) >= count {
                    return Err(format!("it replaces element {place}, but has {count}"));
                }
                numbers[place as usize * layout.width..][..layout.width].copy_from_slice(value);
            }
        }
        Ok((numbers, layout.width))
    }

    fn elements<T: Number>(
        &self,
        view: Index<json::buffer::View>,
        offset: u64,
        count: u64,
        layout: Layout,
    ) -> Result<Vec<T>, String> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size();
        let element = size * layout.width;
        let stride = stride.unwrap_or(element);
        if stride < element {
            return Err(format!("its elements are {element} bytes long, but only {stride} apart"));
        }
        let span =
            count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride as u64).saturating_add(element as u64));
        let bytes = slice(bytes, offset, span)
            .ok_or_else(|| format!("its {count} elements run past the end of buffer view {view}"))?;
        self.spend(count * layout.width as u64)?;
        let mut numbers = Vec::with_capacity(count as usize * layout.width);
        for (index, bytes) in bytes.chunks(stride).enumerate() {
            for bytes in bytes[..element].chunks_exact(size) {
                let value = component(bytes, layout);
                numbers.push(T::from_component(value).ok_or_else(|| format!("element {index} holds {value}"))?);
            }
        }
        Ok(numbers)
    }
}

#[inline]
fn component(bytes: &[u8], layout: Layout) -> f64 {
    let (value, full) = match layout.component {
        ComponentType::I8 => (f64::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f64::from(bytes[0]), 255.0),
        ComponentType::I16 => (f64::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32767.0),
        ComponentType::U16 => (f64::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65535.0),
        ComponentType::U32 => return f64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        ComponentType::F32 => return f64::from(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
    };
    if layout.normalized { (value / full).max(-1.0) } else { value }
}
