//! The ordinary ways to save one table.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// A workbook of named sheets, each given as the XML of its rows. Style 1 is a date.
pub fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut names, mut relations) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let root = relation(0, "officeDocument", "xl/workbook.xml");
    let book = format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>"#);
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>"#;
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), book),
        ("xl/styles.xml".into(), styles.into()),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
    ]);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The XML rows of a tab-separated table.
pub fn sheet(table: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.is_empty() => "<c></c>".into(),
        Ok(number) if number.is_finite() => format!("<c><v>{cell}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split('\t').map(cell).collect::<String>());
    table.lines().map(row).collect()
}

/// A tab-separated table, saved in each way that must make no difference.
pub fn resaved(table: &str) -> Vec<(&'static str, Vec<u8>)> {
    let cells = |separator: &str, change: &dyn Fn(&str) -> String| -> String {
        let row = |line: &str| line.split('\t').map(change).collect::<Vec<_>>().join(separator);
        table.lines().map(|line| row(line) + "\n").collect()
    };
    let quote = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
    let needs_quotes = |cell: &str| cell.is_empty() || cell.contains([' ', ',', ';']);
    let plain = |cell: &str| if needs_quotes(cell) { quote(cell) } else { cell.into() };
    let comma = |cell: &str| match cell.parse::<f64>() {
        Ok(_) => cell.replace('.', ","),
        Err(_) => plain(cell),
    };
    let texts = [
        ("as it is", table.to_owned()),
        ("CRLF", table.replace('\n', "\r\n")),
        ("CR", table.replace('\n', "\r")),
        ("no last line end", table.trim_end_matches('\n').to_owned()),
        ("BOM", format!("\u{feff}{table}")),
        ("commas", cells(",", &plain)),
        ("commas and spaces", cells(", ", &plain)),
        ("semicolons", cells(";", &plain)),
        ("aligned with spaces", cells("   ", &plain)),
        ("all in quotes", cells(",", &quote)),
        ("padded cells", cells("\t", &|cell| format!(" {cell}\u{a0}"))),
        ("decimal commas", cells(";", &comma)),
        ("decimal commas and tabs", cells("\t", &comma)),
        ("decimal commas in quotes", cells(",", &|cell| quote(comma(cell).trim_matches('"')))),
        ("blank rows", format!("\n{}", table.replace('\n', "\n\t\t\n \n"))),
        ("trailing separators", table.replace('\n', "\t\t\n")),
        ("comments", format!("# made by a script, version 2\n{table}# the end\n")),
        ("a long comment", "#%option=value\n".repeat(700) + table),
        ("a title", format!("Supplement 2\n\n{table}")),
        ("a title and commas", format!("Results of the study,,\n,,\n{}", cells(",", &plain))),
        ("a code fence", format!("```text\n{table}```\n")),
    ];
    let utf16 = format!("\u{feff}{table}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (first, second) = table.as_bytes().split_at(table.len() / 2);
    let binaries = [
        ("UTF-16", utf16),
        ("gzip in two members", [gzip(first), gzip(second)].concat()),
        ("XLSX", workbook(&[("data", sheet(table))])),
        ("XLSX with a cover", workbook(&[("cover", sheet("Hi")), ("data", sheet(table))])),
    ];
    texts.into_iter().map(|(way, text)| (way, text.into_bytes())).chain(binaries).collect()
}
