//! `shotlist export` to SRT and WebVTT.

use super::converter::{self, Converter, ExportJob, Scope};
use anyhow::Result;
use shotlist_exchange::Export;
use shotlist_exchange::subtitles::{self, Format};

#[derive(clap::Args)]
#[group(id = "subtitles-export")]
pub struct ExportOptions {}

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[converter::Format<Self, ExportJob>] =
        &[("srt", |job, _| export(job, Format::Srt)), ("vtt", |job, _| export(job, Format::WebVtt))];

    fn scopes(&self) -> Vec<Scope> {
        Vec::new()
    }
}

fn export(job: &ExportJob, format: Format) -> Result<()> {
    let mut export = Export::default();
    export.shot = job.shot;
    let exported = subtitles::export(job.stage.film(), format, None, &export)?;
    job.write(&exported.bytes)
}
