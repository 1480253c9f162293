//! The subtitles side of `import` and `export`.

#[derive(clap::Args)]
#[group(id = "subtitles-export")]
pub struct ExportOptions {}

pub fn export(job: &crate::export::Job, _: &ExportOptions) -> anyhow::Result<()> {
    let _ = (job.stage, job.assets, job.shot, job.output);
    anyhow::bail!("not built yet")
}
