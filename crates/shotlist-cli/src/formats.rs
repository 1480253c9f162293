//! The kinds of file that `import` reads and `export` writes.
//!
//! To add one, write a module with a struct of its options, implement [`Converter`] for that struct, and name it in a
//! list below. The help, the choice by extension and the error for an unknown extension all come from these lists.

mod converter;
mod exchange;
pub mod games;
mod script;
mod subtitles;

pub use converter::{ExportJob, ImportJob};

use converter::{Converter, registry};

registry! { Importers, ImportJob, "import", [
    exchange::ImportOptions,
    games::ImportOptions,
] }

registry! { Exporters, ExportJob, "export", [
    exchange::ExportOptions,
    subtitles::ExportOptions,
    script::ExportOptions,
    games::ExportOptions,
] }
