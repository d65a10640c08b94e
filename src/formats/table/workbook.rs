//! The main sheet of an XLSX workbook, as tab-separated text.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::error::{Error, Result, listed, quoted};
use crate::formats::input::{Budget, Content, unreadable};
use crate::formats::tsv::{push_cell, push_number};
use crate::limits::Limits;

/// The rows and columns that Excel allows.
const SHEET_SIZE: (u32, u32) = (1 << 20, 1 << 14);

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The first visible sheet that is at least half as long as the longest, which passes over a
/// cover sheet, and a warning that names any others. Line numbers are the sheet's row numbers.
pub fn main_sheet(mut content: Content<'_>) -> Result<(Vec<u8>, Vec<String>)> {
    let mut archive = Vec::new();
    content.stream.read_to_end(&mut archive).map_err(unreadable)?;
    let limits = &content.budget.limits;
    if limits.body_bytes != Limits::NONE.body_bytes {
        charge_inflated_size(&archive, &content.budget)?;
    }
    let mut workbook: Workbook<'_> = Xlsx::new(Cursor::new(&archive[..])).map_err(damaged)?;
    let mut sheets = Vec::new();
    let mut bytes = 0;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet {
            let text = sheet_text(&mut workbook, &sheet.name, bytes, limits)?;
            bytes += text.len();
            if !text.is_empty() {
                sheets.push((sheet, text));
            }
        }
    }
    sheets.sort_by_key(|(sheet, _)| sheet.visible != SheetVisible::Visible);
    let visible = sheets.iter().filter(|(sheet, _)| sheet.visible == SheetVisible::Visible);
    let longest = visible.map(|(_, text)| text.len()).max().unwrap_or(0);
    let Some(main) = sheets.iter().position(|(_, text)| 2 * text.len() >= longest) else {
        return Ok((Vec::new(), Vec::new()));
    };
    let (sheet, text) = sheets.remove(main);
    let warning = (!sheets.is_empty()).then(|| {
        let others = listed(sheets.iter().map(|(sheet, _)| &sheet.name));
        format!("read the sheet {}, and left out {others}", quoted(&sheet.name))
    });
    Ok((text, Vec::from_iter(warning)))
}

/// calamine holds shared strings whole, and an archive can understate its sizes, so inflate it.
fn charge_inflated_size(archive: &[u8], budget: &Budget) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).map_err(damaged)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        io::copy(&mut budget.meter(entry), &mut io::sink()).map_err(unreadable)?;
    }
    Ok(())
}

fn sheet_text(
    workbook: &mut Workbook<'_>,
    name: &str,
    bytes_before: usize,
    limits: &Limits,
) -> Result<Vec<u8>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut text = Vec::new();
    let mut last: Option<(u32, u32)> = None;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if matches!(cell.get_value(), DataRef::Empty) {
            continue;
        }
        let (row, column) = cell.get_position();
        if Some((row, column)) <= last || row >= SHEET_SIZE.0 || column >= SHEET_SIZE.1 {
            return Err(damaged("a cell is out of place"));
        }
        let (last_row, last_column) = last.replace((row, column)).unwrap_or_default();
        let tabs = if row == last_row { column - last_column } else { column };
        text.resize(text.len() + (row - last_row) as usize, b'\n');
        text.resize(text.len() + tabs as usize, b'\t');
        push_value(&mut text, cell.get_value());
        // Far-away cells and repeated shared strings take more room here than in the archive.
        limits.check_body_bytes(bytes_before + text.len())?;
    }
    Ok(text)
}

fn push_value(text: &mut Vec<u8>, value: &DataRef<'_>) {
    let mut push_text = |cell: &str| push_cell(text, &cell.replace(['\n', '\r'], " "));
    match value {
        DataRef::String(cell) | DataRef::DateTimeIso(cell) | DataRef::DurationIso(cell) => {
            push_text(cell);
        }
        DataRef::SharedString(cell) => push_text(cell),
        DataRef::Bool(truth) => push_text(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::Error(error) => push_text(&error.to_string()),
        DataRef::DateTime(date) if (0.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            push_text(&format!("{year}-{month:02}-{day:02}"));
        }
        DataRef::DateTime(date) => push_number(text, date.as_f64()),
        DataRef::Int(number) => push_number(text, number),
        // Identifiers such as 7157 are stored as floats.
        DataRef::Float(number) if *number == *number as i64 as f64 => {
            push_number(text, *number as i64);
        }
        DataRef::Float(number) => push_number(text, number),
        DataRef::Empty => {}
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let detail = format!(
        "it is a ZIP archive, but no readable XLSX workbook ({cause}): unpack it, or save it \
         again as XLSX or CSV"
    );
    Error::malformed("invalid_workbook", detail)
}
