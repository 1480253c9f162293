//! What things in a Shotlist film look like: shapes, models, fonts and ray queries.

mod assets;
mod gltf;
mod sound;
mod text;

pub use self::gltf::{Alpha, Gltf, Material, Part, Posture, Texture};
pub use assets::{AssetError, Assets};
pub use sound::SoundFile;
pub use text::{Font, Mask, TextBlock};
