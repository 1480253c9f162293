//! What an actor is and does: its role, its appearance, and the parts that it expands into.

pub mod appearance;
pub mod body;
pub mod character;
pub mod curls;
pub mod lamp;
pub mod material;
pub mod nodes;
pub mod parts;
pub mod role;
