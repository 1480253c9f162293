//! `shotlist export` to SRT and WebVTT.

use super::converter::{self, Converter, ExportJob, Scope};
use anyhow::Result;
use shotlist_exchange::Export;
use shotlist_exchange::subtitles::{self, Format};

#[derive(clap::Args)]
#[group(id = "subtitles-export")]
pub struct ExportOptions {
    /// For .srt and .vtt: the subtitles to write [default: the film's first]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[converter::Format<Self, ExportJob>] = &[
        ("srt", |job, options| export(job, options, Format::Srt)),
        ("vtt", |job, options| export(job, options, Format::WebVtt)),
    ];

    fn scopes(&self) -> Vec<Scope> {
        vec![("--language", self.language.is_some(), &["srt", "vtt"])]
    }
}

fn export(job: &ExportJob, options: &ExportOptions, format: Format) -> Result<()> {
    let mut export = Export::default();
    export.shot = job.shot;
    let exported = subtitles::export(job.stage.film(), format, options.language.as_deref(), &export)?;
    job.write(&exported.bytes)
}
