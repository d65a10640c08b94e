//! Where the values of each identifier go: onto a model's genes, or onto the file's own.

use indexmap::IndexSet;

use crate::error::Result;
use crate::formats::genes::{GeneLookup, Merge, Precedence, Renames, note_unmatched};
use crate::formats::lines::check_decoded;
use crate::formats::words::{Tally, is_among};

/// The genes of a matrix, in the order that they first appear. A gene's place is its *slot*.
pub struct GeneIndex<'a> {
    /// With the slot of each of the model's genes, once it has one.
    model: Option<(&'a GeneLookup<'a>, Precedence, Vec<Option<u32>>)>,
    renames: Option<Renames>,
    /// When reading for a model: its gene in each slot.
    pub model_genes: Vec<usize>,
    /// When reading for training: the name in each slot.
    pub names: IndexSet<String, foldhash::fast::RandomState>,
    pub unmatched: Vec<String>,
    /// Identifiers met, repeats included.
    pub read: usize,
    repeats: Tally,
    unrenamed: Tally,
    dates: Tally,
    /// Numbers that are dates if the other identifiers are words.
    serial_dates: Tally,
    numbers: usize,
}

impl<'a> GeneIndex<'a> {
    /// Keeps only a model's genes.
    pub fn of_model(lookup: &'a GeneLookup<'a>) -> Self {
        let genes = lookup.gene_count();
        Self {
            model: Some((lookup, Precedence::new(genes), vec![None; genes])),
            ..Self::of_file(None)
        }
    }

    /// Keeps every gene, under its new name if it has one.
    pub fn of_file(renames: Option<Renames>) -> Self {
        Self {
            model: None,
            renames,
            model_genes: Vec::new(),
            names: IndexSet::default(),
            unmatched: Vec::new(),
            read: 0,
            repeats: Tally::default(),
            unrenamed: Tally::default(),
            dates: Tally::default(),
            serial_dates: Tally::default(),
            numbers: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.model_genes.len() + self.names.len()
    }

    /// Fills `slots` with where the values of `id` go. `repeats` is how equal matches combine.
    pub fn assign(
        &mut self,
        id: &str,
        repeats: Merge,
        slots: &mut Vec<(usize, Merge)>,
    ) -> Result<()> {
        slots.clear();
        self.read += 1;
        self.note_date(id);
        if let Some((lookup, precedence, slot_of)) = &mut self.model {
            let Some((genes, closeness)) = lookup.find(id) else {
                note_unmatched(&mut self.unmatched, id);
                return Ok(());
            };
            for &gene in genes {
                let slot = *slot_of[gene].get_or_insert_with(|| {
                    self.model_genes.push(gene);
                    self.model_genes.len() as u32 - 1
                });
                let merge = precedence.admit(gene, closeness, repeats);
                slots.extend(merge.map(|merge| (slot as usize, merge)));
            }
            return Ok(());
        }
        let renamed = self.renames.as_ref().map(|renames| renames.get(id));
        if renamed == Some(None) {
            self.unrenamed.add(id);
        }
        let renamed = renamed.flatten().unwrap_or_default().iter().map(|name| &**name);
        let own = (renamed.len() == 0).then_some(id);
        for name in renamed.chain(own) {
            check_decoded(name)?;
            let (slot, is_new) = self.names.insert_full(name.to_owned());
            slots.push((slot, if is_new { Merge::Replace } else { repeats }));
            if !is_new && repeats == Merge::Highest {
                self.repeats.add(name);
            }
        }
        Ok(())
    }

    fn note_date(&mut self, id: &str) {
        if let Ok(number) = id.parse::<u32>() {
            self.numbers += 1;
            // The days from 1995 to 2050, as spreadsheets count them.
            if (34_700..54_800).contains(&number) {
                self.serial_dates.add(id);
            }
        } else if is_date(id) {
            self.dates.add(id);
        }
    }

    pub fn report(&self, warnings: &mut Vec<String>) {
        let dates = "gene names that a spreadsheet turned into dates, as it does SEPT2 and MARCH1; \
                     restore them from the original file";
        self.dates.report(dates, warnings);
        if 10 * self.numbers < self.read {
            self.serial_dates.report(&format!("numbers that may be {dates}"), warnings);
        }
        self.repeats.report("repeats of a gene, which takes its highest value", warnings);
        self.unrenamed.report("genes with no alias, which keep their identifiers", warnings);
    }
}

/// Whether text is a date such as `2-Sep`, `Sep-02`, `02.09.2024` or `2024-09-02 00:00:00`.
fn is_date(id: &str) -> bool {
    const MONTHS: &str =
        "jan feb mar apr may jun jul aug sep sept oct nov dec mrz m\u{e4}r okt dez";
    let id = id.strip_suffix(" 00:00:00").unwrap_or(id);
    if id.len() > "02-Sept-2024".len() || !id.bytes().any(|byte| b"-/. ".contains(&byte)) {
        return false;
    }
    let is_number = |part: &str| matches!(part.len(), 1 | 2 | 4) && part.parse::<u16>().is_ok();
    let is_month = |part: &str| part.len() <= 4 && is_among(&part.to_lowercase(), MONTHS);
    let mut parts = id.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty());
    match (parts.next(), parts.next(), parts.next(), parts.next()) {
        // Oct-4 and Sep-15 are gene names too, but spreadsheets pad the day with a zero.
        (Some(first), Some(second), None, _) => {
            is_number(first) && is_month(second)
                || second.len() == 2 && is_number(second) && is_month(first)
        }
        (Some(first), Some(second), Some(third), None) => {
            is_number(first) && (is_number(second) || is_month(second)) && is_number(third)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_told_from_gene_names() {
        for date in ["2-Sep", "01-Mar", "Sep-02", "9/2/2024", "2024-09-02 00:00:00", "02. Sep"] {
            assert!(is_date(date), "{date}");
        }
        for gene in ["SEPT2", "MARCH1", "HLA-A", "NKX2-1", "Oct-4", "1007_s_at", "7157", "1.5"] {
            assert!(!is_date(gene), "{gene}");
        }
    }
}
