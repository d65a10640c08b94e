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

/// About what one alias takes in memory, and so what it counts for against the limit on bytes.
const BYTES_PER_ALIAS: usize = 128;

fn check_links(links: usize, limits: &Limits) -> Result<()> {
    let counted =
        |error: Error| error.within(format!("{links} aliases, at {BYTES_PER_ALIAS} bytes each"));
    limits.check_body_bytes(links * BYTES_PER_ALIAS).map_err(counted)
}

impl GeneLookup<'_> {
    /// Lets the user's identifier `from` stand for `to`, if the model has that gene.
    pub fn add_alias(&mut self, from: &str, to: &str, limits: &Limits) -> Result<()> {
        let Some(gene) = self.matcher.find(to) else { return Ok(()) };
        self.links += 1;
        check_links(self.links, limits)?;
        let genes = self.aliases.entry(loose_key(from).into()).or_default();
        if let Err(place) = genes.binary_search(&gene) {
            genes.insert(place, gene);
        }
        Ok(())
    }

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
                    lookup.add_alias(from, to, limits)?;
                }
            }
            example.replace_range(.., &row.text(1));
            check_links(columns.iter().map(|lookup| lookup.links).sum(), limits)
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
            Ok(())
        })?;
        Ok((renames, warnings))
    }

    pub fn get(&self, id: &str) -> Option<&[Box<str>]> {
        variants(&loose_key(id)).find_map(|key| self.0.get(key)).map(Vec::as_slice)
    }
}

/// The aliases in two cells. Only one of them may be a list, or there would be no bound on pairs.
fn links<'a>(from: &'a str, to: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let each = |cell: &'a str, most: usize| {
        let names = cell.splitn(most, SEVERAL).map(str::trim);
        names.filter(|name| !is_missing(name) && *name != "---")
    };
    let sources = each(from, if to.contains(SEVERAL) { 1 } else { usize::MAX });
    sources.flat_map(move |from| each(to, usize::MAX).map(move |to| (from, to)))
}

/// A header or a title needs no telling apart: it is an alias that nothing uses.
fn for_each_row(
    input: Input<'_>,
    limits: &Limits,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<Vec<String>> {
    input.read_with(limits, |content, file| {
        let mut table = Table::open(content)?;
        let (mut row, mut has_pairs) = (Row::default(), false);
        while table.read(&mut row)? {
            if row.width() >= 2 && !row.is_comment() {
                has_pairs = true;
                take(&row)?;
            }
        }
        if !has_pairs {
            let detail = "aliases need two columns: your identifier, then the model's";
            return Err(Error::unusable("invalid_aliases", detail));
        }
        Ok(table.into_warnings(file))
    })
}
