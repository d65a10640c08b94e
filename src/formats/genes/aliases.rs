//! Tables from the user's gene identifiers to a model's.

use foldhash::HashMap;

use super::{GeneLookup, loose_key, variants};
use crate::error::{Error, Result, quoted};
use crate::formats::input::Input;
use crate::formats::table::{Row, Table};
use crate::formats::words::is_missing;
use crate::limits::Limits;

/// Array annotations list a probe's several genes with this between them.
const SEVERAL: &str = "///";

impl GeneLookup<'_> {
    /// Reads a table of aliases, keeps those that lead to the model's genes, and returns warnings.
    ///
    /// The user's identifiers are in the first column and the model's in a later one, or the
    /// model's in the first and the user's in the second.
    pub fn read_aliases(&mut self, input: Input<'_>, limits: &Limits) -> Result<Vec<String>> {
        // By the column that holds the model's genes, since only the whole table tells which does.
        let mut columns: Vec<GeneLookup<'_>> = Vec::new();
        let name = input.name().to_owned();
        let mut example = String::new();
        let mut warnings = for_each_row(input, limits, |row| {
            const SEARCHED_COLUMNS: usize = 32;
            let width = row.len().min(SEARCHED_COLUMNS);
            columns.resize_with(columns.len().max(width), || GeneLookup::new(self.matcher));
            for (column, lookup) in columns.iter_mut().enumerate().take(width) {
                for (from, to) in links(&row.text(usize::from(column == 0)), &row.text(column)) {
                    lookup.add_alias(from, to);
                }
            }
            example.replace_range(.., &row.text(1));
        })?;
        let reach = |lookup: &GeneLookup<'_>| {
            lookup.aliases.values().flatten().collect::<foldhash::HashSet<_>>().len()
        };
        // The second column wins a tie, and the first loses one.
        columns.rotate_left(1);
        let best = columns.into_iter().rev().max_by_key(reach);
        match best {
            Some(lookup) if !lookup.aliases.is_empty() => self.aliases.extend(lookup.aliases),
            _ => warnings.push(format!(
                "{name}: no alias leads to one of the model's genes; its second column should \
                 hold those, but has {}",
                quoted(&example)
            )),
        }
        Ok(warnings)
    }
}

/// New names for the genes of a training matrix.
#[derive(Default)]
pub struct Renames(HashMap<Box<str>, Vec<Box<str>>>);

impl Renames {
    /// Reads the first two columns of a table of aliases, and returns warnings too.
    pub fn read(input: Input<'_>, limits: &Limits) -> Result<(Self, Vec<String>)> {
        let mut renames = Self::default();
        let warnings = for_each_row(input, limits, |row| {
            for (from, to) in links(&row.text(0), &row.text(1)) {
                let names = renames.0.entry(loose_key(from).into()).or_default();
                if !names.iter().any(|name| **name == *to) {
                    names.push(to.into());
                }
            }
        })?;
        Ok((renames, warnings))
    }

    pub fn get(&self, id: &str) -> Option<&[Box<str>]> {
        variants(&loose_key(id)).find_map(|key| self.0.get(key)).map(Vec::as_slice)
    }
}

fn links<'a>(from: &'a str, to: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    const MOST_IN_A_CELL: usize = 32;
    let each = |cell: &'a str| {
        let names = cell.split(SEVERAL).take(MOST_IN_A_CELL).map(str::trim);
        names.filter(|name| !is_missing(name) && *name != "---")
    };
    each(from).flat_map(move |from| each(to).map(move |to| (from, to)))
}

/// A header or a title needs no telling apart: it is an alias that nothing uses.
fn for_each_row(
    input: Input<'_>,
    limits: &Limits,
    mut take: impl FnMut(&Row),
) -> Result<Vec<String>> {
    input.read_with(limits, |content, file| {
        let mut table = Table::open(content)?;
        let (mut row, mut has_pairs) = (Row::default(), false);
        while table.read(&mut row)? {
            if row.width() >= 2 && !row.is_comment() {
                has_pairs = true;
                take(&row);
            }
        }
        if !has_pairs {
            let detail = "aliases need two columns: your identifier, then the model's";
            return Err(Error::unusable("invalid_aliases", detail));
        }
        Ok(table.into_warnings(file))
    })
}
