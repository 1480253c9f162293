//! What things in a Shotlist film look like: shapes, models, fonts and ray queries.

mod assets;
mod gltf;
#[doc(hidden)]
pub mod lanes;
mod lip_sync;

mod pattern;
mod query;

mod sound;
mod text;

pub use self::gltf::{Alpha, Gltf, Material, Part, Posture, Texture};
#[doc(hidden)]
pub use self::gltf::{Figure, GltfFile, Map};
pub use assets::{AssetError, Assets};
pub use pattern::{Coat, Paint, Spot};
pub use query::{Clearance, Hit, Solids};
pub use shotlist_host::Mesh;
#[doc(hidden)]
pub use shotlist_pose::Keys as Sampler;

#[doc(hidden)]
pub use sound::OpusEncoder;
pub use sound::SoundFile;
pub use text::{Font, Mask, TextBlock};
