//! CLS files: a line of counts, a `#` line of class names, then a label for each sample.

use indexmap::IndexSet;

use crate::error::{Error, Result, listed};
use crate::formats::table::Row;

fn words(row: &Row) -> Vec<String> {
    let words = |cell: &str| cell.split_whitespace().map(String::from).collect::<Vec<_>>();
    row.filled().flat_map(|cell| words(&cell)).collect()
}

/// Each sample's class, or `None` if the rows are no CLS file.
pub fn parse(rows: &[Row], warnings: &mut Vec<String>) -> Result<Option<Vec<String>>> {
    let is_remark = |row: &&Row| row.text(0).starts_with("```");
    let rows: Vec<_> = rows.iter().filter(|row| !is_remark(row)).collect();
    let [counts, second, rest @ ..] = &rows[..] else { return Ok(None) };
    if counts.text(0).eq_ignore_ascii_case("#numeric") {
        return Err(invalid("it is a numeric CLS file, which holds measurements and no classes"));
    }
    let counts: Option<Vec<usize>> = words(counts).iter().map(|word| word.parse().ok()).collect();
    let Some(&[samples, classes, 1]) = counts.as_deref() else { return Ok(None) };
    let has_names = second.is_comment();
    let label_rows = (!has_names).then_some(second).into_iter().chain(rest);
    let labels: Vec<_> = label_rows.flat_map(|row| words(row)).collect();
    if !has_names {
        return Ok((rest.is_empty() && labels.len() == samples).then_some(labels));
    }
    if labels.len() != samples {
        let found = labels.len();
        return Err(invalid(format!(
            "its first line promises {samples} labels, but it has {found}"
        )));
    }
    let without_mark = |cells: Vec<String>| -> Vec<String> {
        let names = cells.iter().map(|cell| cell.trim_start_matches(['#', ' ']).to_owned());
        names.filter(|name| !name.is_empty()).collect()
    };
    let cells = without_mark(second.filled().map(String::from).collect());
    let names = if cells.len() == classes { cells } else { without_mark(words(second)) };
    if names.len() != classes {
        return Err(invalid(format!(
            "its first line promises {classes} classes, but its second names {}: a name can have \
             no spaces",
            listed(&names)
        )));
    }
    name_labels(labels, &names, warnings).map(Some)
}

/// Labels are the names themselves, their numbers, or symbols in the order of the names.
fn name_labels(
    labels: Vec<String>,
    names: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let symbols: IndexSet<_> = labels.iter().collect();
    let known: IndexSet<_> = names.iter().collect();
    if symbols.is_subset(&known) {
        return Ok(labels);
    }
    let counted_from = |first: usize| -> Option<Vec<usize>> {
        let class = |symbol: &&String| symbol.parse::<usize>().ok()?.checked_sub(first);
        symbols.iter().map(|symbol| class(symbol).filter(|&class| class < names.len())).collect()
    };
    let classes = match counted_from(0).or_else(|| counted_from(1)) {
        Some(classes) => classes,
        None if symbols.len() == names.len() => (0..names.len()).collect(),
        None => {
            let (symbols, names) = (listed(&symbols), listed(names));
            return Err(invalid(format!("its labels {symbols} do not fit its classes {names}")));
        }
    };
    if !classes.is_sorted() {
        warnings.push(format!(
            "took labels {} as {}, by their numbers as GenePattern does; GSEA would go by their \
             order, so write the names as labels if that was meant",
            listed(&symbols),
            listed(classes.iter().map(|&class| &names[class]))
        ));
    }
    let name = |label| symbols.get_index_of(label).map(|symbol| names[classes[symbol]].clone());
    Ok(labels.iter().filter_map(name).collect())
}

fn invalid(detail: impl Into<String>) -> Error {
    Error::malformed("invalid_cls", detail)
}
