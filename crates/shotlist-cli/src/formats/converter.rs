//! What an importer or an exporter is given, and what it must declare.

use crate::output::Outputs;
use crate::{files, print};
use anyhow::{Result, bail};
use shotlist::Stage;
use shotlist_scene::Assets;
use std::path::{Path, PathBuf};

/// What every importer is given.
pub struct ImportJob {
    pub file: PathBuf,
    pub output: PathBuf,
    pub outputs: Outputs,
}

/// What every exporter is given.
pub struct ExportJob {
    pub stage: Stage,
    pub assets: Assets,
    /// The index of the one shot to export, or `None` for the whole film.
    pub shot: Option<usize>,
    pub output: PathBuf,
    pub outputs: Outputs,
}

impl ImportJob {
    /// Writes the imported film.
    pub fn write(&self, film: &str) -> Result<()> {
        write(&self.outputs, &self.output, film.as_bytes())
    }
}

impl ExportJob {
    /// Writes the exported file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write(&self.outputs, &self.output, bytes)
    }
}

fn write(outputs: &Outputs, file: &Path, bytes: &[u8]) -> Result<()> {
    outputs.write(file, bytes)?;
    print::message(format_args!("wrote {}", file.display()));
    Ok(())
}

/// An extension in lower case, and the function that converts files of that kind.
pub type Format<Options, Job> = (&'static str, fn(&Job, &Options) -> Result<()>);

/// An option's name, whether it was given, and the extensions that it is for.
pub type Scope = (&'static str, bool, &'static [&'static str]);

/// Implemented by the command-line options of a family of formats, for [`ImportJob`] or [`ExportJob`].
pub trait Converter<Job: 'static>: clap::Args + 'static {
    /// The family's kinds of file.
    const FORMATS: &[Format<Self, Job>];

    /// Which kinds of file each option is for.
    fn scopes(&self) -> Vec<Scope>;
}

/// Refuses an option that was given, but is for other kinds of file.
pub fn check_scopes(file: &Path, scopes: &[Scope]) -> Result<()> {
    let kind = files::extension(file);
    match scopes.iter().find(|(_, given, kinds)| *given && !kinds.contains(&&*kind)) {
        Some((name, _, kinds)) => bail!("{name} is for .{} files, not .{kind}", kinds.join(" and .")),
        None => Ok(()),
    }
}

/// Lists extensions for a sentence, as in ".a, .b or .c".
pub fn in_words(extensions: &[&str], conjunction: &str) -> String {
    match extensions {
        [most @ .., last] if !most.is_empty() => format!(".{} {conjunction} .{last}", most.join(", .")),
        _ => format!(".{}", extensions.concat()),
    }
}

/// Declares a struct that holds the options of every listed [`Converter`], and picks one of them by extension.
macro_rules! registry {
    ($name:ident, $job:ty, $verb:literal, [$($module:ident::$options:ident,)*]) => {
        #[derive(clap::Args)]
        pub struct $name {
            $(#[command(flatten)] $module: $module::$options,)*
        }

        impl $name {
            /// Every extension, listed for a sentence with `conjunction` before the last.
            pub fn extensions(conjunction: &str) -> String {
                let mut extensions = Vec::new();
                $(extensions.extend($module::$options::FORMATS.iter().map(|format| format.0));)*
                converter::in_words(&extensions, conjunction)
            }

            /// Refuses an option that was given, but is not for this kind of file.
            pub fn check_options(&self, file: &std::path::Path) -> anyhow::Result<()> {
                converter::check_scopes(file, &[$(self.$module.scopes()),*].concat())
            }

            /// Runs the converter for the extension of `file`.
            pub fn convert(&self, file: &std::path::Path, job: &$job) -> anyhow::Result<()> {
                let kind = $crate::files::extension(file);
                $(if let Some((_, convert)) = $module::$options::FORMATS.iter().find(|format| format.0 == kind) {
                    return convert(job, &self.$module);
                })*
                let kinds = Self::extensions("and");
                anyhow::bail!("{}: cannot {} this kind of file; the kinds are {kinds}", file.display(), $verb)
            }
        }
    };
}

pub(super) use registry;
