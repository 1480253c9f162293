//! Excel workbooks.

use super::sheet::{CELL_BREAK, as_text_cell, find_header};
use crate::limits;
use calamine::{Data, Reader, Xlsx};
use std::io::Cursor;

/// Cells further right than this are not read.
const COLUMNS: u32 = 256;

/// The first worksheet that has a script's header, or else the last one.
pub(super) fn as_csv(bytes: Vec<u8>) -> Result<String, String> {
    let too_large = || format!("it holds more than the limit of {} MiB", limits::FILE_BYTES >> 20);
    if bytes.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    let damaged = |error: calamine::XlsxError| format!("it is not a whole .xlsx workbook: {error}");
    let (mut book, mut text) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, String::new());
    for name in book.sheet_names() {
        // Cells are read one by one, since one stray cell far away would make a whole grid huge.
        let (Ok(mut cells), mut at) = (book.worksheet_cells_reader(&name), (0, 0)) else { continue };
        text.clear();
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
            if value.is_empty() || column >= COLUMNS || (row, column) < at {
                continue;
            }
            if text.len() + (row - at.0) as usize + value.len() > limits::FILE_BYTES {
                return Err(too_large());
            }
            text += &"\n".repeat((row - at.0) as usize);
            text += &",".repeat((column - if row == at.0 { at.1 } else { 0 }) as usize);
            text += &format!(
                "\"{}\"",
                as_text_cell(&value).replace('"', "\"\"").replace('\r', "").replace('\n', CELL_BREAK)
            );
            at = (row, column);
        }
        if find_header(&text).is_some() {
            break;
        }
    }
    // A note beside the table is no slip in a workbook, so the header is made wide enough to have one under it.
    let end = find_header(&text).map(|(_, reader)| text[..reader.position().byte() as usize].trim_end().len());
    end.into_iter().for_each(|end| text.insert_str(end, &",".repeat(COLUMNS as usize)));
    Ok(text)
}
