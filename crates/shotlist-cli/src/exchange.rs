//! The exchange side of `import` and `export`.

#[derive(clap::Args)]
#[group(id = "exchange-import")]
pub struct ImportOptions {}

pub fn import(_: &std::path::Path, _: &std::path::Path, _: &ImportOptions) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}

#[derive(clap::Args)]
#[group(id = "exchange-export")]
pub struct ExportOptions {}

pub fn export(job: &crate::export::Job, _: &ExportOptions) -> anyhow::Result<()> {
    let _ = (job.stage, job.assets, job.shot, job.output);
    anyhow::bail!("not built yet")
}
