//! `shotlist export` to a sheet for recording and translating, which reads back as a script.

use super::converter::{Converter, ExportJob, Format, Scope};
use crate::files;
use anyhow::{Result, ensure};
use rust_xlsxwriter::Workbook;

use shotlist_text::script::as_text_cell;
use std::collections::BTreeSet;

#[derive(clap::Args)]
#[group(id = "script-export")]
pub struct ExportOptions {}

impl Converter<ExportJob> for ExportOptions {
    const FORMATS: &[Format<Self, ExportJob>] = &[
        ("csv", |job, _| delimited(job, b',')),
        ("tsv", |job, _| delimited(job, b'\t')),
        ("xlsx", |job, _| workbook(job)),
    ];

    fn scopes(&self) -> Vec<Scope> {
        Vec::new()
    }
}

/// The header, and a row for each line and option. The last two columns are for whoever records it, and are not read back.
fn rows(job: &ExportJob) -> Result<Vec<Vec<String>>> {
    let film = job.stage.film();
    let mut lines = film.script(true);
    if let Some(shot) = job.shot {
        let shown: BTreeSet<&String> =
            film.lines().iter().filter(|line| film.shot_at(line.start) == shot).map(|line| &line.id).collect();
        lines.retain(|line| shown.contains(&line.id));
    }
    ensure!(!lines.is_empty(), "there are no lines to write; a film has them from its `script` or its `lines`");
    let languages = &film.languages()[..lines.iter().map(|line| line.delivery.texts.len()).max().unwrap_or(0).max(1)];
    let keys: BTreeSet<&str> =
        lines.iter().flat_map(|line| &line.delivery.keys).map(|key| key.0).filter(|&key| key != "to").collect();
    let titles = ["id", "who", "to"]
        .map(str::to_owned)
        .into_iter()
        .chain(languages.iter().map(|language| format!("text.{language}")));
    let mut rows =
        vec![titles.chain(keys.iter().chain(&["recording", "seconds"]).map(|&key| key.to_owned())).collect()];
    let (folder, home) = (film.document().files()[0].path().with_file_name(""), job.output.with_file_name(""));
    for line in &lines {
        let (delivery, to) = (&line.delivery, line.to.map(|to| film.actors()[to].name.clone()));
        let mut row = vec![line.id.clone(), delivery.speaker.clone(), to.unwrap_or_default()];
        row.extend(
            (0..languages.len()).map(|language| delivery.texts.get(language).cloned().flatten().unwrap_or_default()),
        );
        for &key in &keys {
            let written = delivery.keys.iter().find(|own| own.0 == key).map(|own| own.1.clone());
            let is_path = key == "voice" && written.is_some() && !delivery.is_games;
            row.push(if is_path {
                files::relative(&film.document().resolve(delivery.voice_place, &written.unwrap_or_default()), &home)?
            } else {
                written.unwrap_or_default()
            });
        }
        row.extend([
            delivery.file.strip_prefix(&folder).unwrap_or(&delivery.file).display().to_string(),
            if line.who.is_empty() { String::new() } else { format!("{:.2}", line.end.seconds()) },
        ]);
        rows.push(row);
    }
    Ok(rows)
}

fn delimited(job: &ExportJob, delimiter: u8) -> Result<()> {
    // Without a byte-order mark, Excel misreads every accent.
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::from("\u{feff}"));
    let cell = |text: &String| if text.parse::<f64>().is_ok() { text.clone() } else { as_text_cell(text) };
    rows(job)?.iter().try_for_each(|row| writer.write_record(row.iter().map(cell)))?;
    job.write(&writer.into_inner()?)
}

fn workbook(job: &ExportJob) -> Result<()> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row_matrix(0, 0, rows(job)?)?.set_freeze_panes(1, 0)?.autofit();
    job.write(&book.save_to_buffer()?)
}
