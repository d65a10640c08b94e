//! The names that a protein answers to.

use foldhash::HashMap;

use crate::error::{Error, Result, quoted};

/// An index from identifiers and aliases to the positions of proteins.
///
/// An identifier outranks any alias, and an alias serves only while one protein has it.
///
/// ```
/// # use residua::formats::ProteinNames;
/// let names = ProteinNames::from_headers(["p0", "sp|P40534|PRM2_YEAST Protein 2 GN=PRM2"]);
/// assert_eq!(names.find("P40534")?, Some(1));
/// assert_eq!(names.find("PRM2")?, Some(1));
/// # Ok::<(), residua::error::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProteinNames {
    identifiers: HashMap<Box<str>, usize>,
    /// `None` marks an alias that several proteins share.
    aliases: HashMap<Box<str>, Option<usize>>,
}

impl ProteinNames {
    /// Indexes FASTA headers, or bare identifiers, by their positions.
    pub fn from_headers(headers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut names = Self::default();
        for (position, header) in headers.into_iter().enumerate() {
            let header = header.as_ref();
            names.insert(position, first_word(header), &aliases_of(header));
        }
        names
    }

    /// Adds names for the protein at `position`. An identifier stays with its first owner.
    pub fn insert(&mut self, position: usize, id: &str, aliases: &[impl AsRef<str>]) {
        self.identifiers.entry(id.into()).or_insert(position);
        for alias in aliases {
            let owner = self.aliases.entry(alias.as_ref().into()).or_insert(Some(position));
            *owner = owner.filter(|&owner| owner == position);
        }
    }

    /// The position of the protein with this name. Fails for an alias that several share.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        if let Some(position) = self.position_of_id(name) {
            return Ok(Some(position));
        }
        match self.aliases.get(name) {
            Some(None) => Err(Error::unusable(
                "ambiguous_identifier",
                format!(
                    "{} names several proteins: use the accession, or the first word of the \
                     FASTA header",
                    quoted(name)
                ),
            )),
            owner => Ok(owner.copied().flatten()),
        }
    }

    pub(super) fn position_of_id(&self, id: &str) -> Option<usize> {
        self.identifiers.get(id).copied()
    }
}

pub(super) fn first_word(header: &str) -> &str {
    header.split_whitespace().next().unwrap_or_default()
}

/// The accession and entry name in a header such as `sp|P40534|PRM2_YEAST`, and its `GN=` gene.
pub(super) fn aliases_of(header: &str) -> Vec<String> {
    /// Room for NCBI's `gi|129295|sp|P01013|OVAX_CHICK`.
    const MOST_FIELDS: usize = 5;
    let is_database = |field: &str| {
        matches!(field.len(), 2 | 3) && field.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let mut fields = first_word(header).split('|').take(MOST_FIELDS);
    let has_fields = fields.next().is_some_and(is_database);
    let gene = header.split_whitespace().skip(1).find_map(|word| word.strip_prefix("GN="));
    let fields = fields.filter(|field| has_fields && !is_database(field));
    fields.chain(gene).filter(|alias| !alias.is_empty()).map(String::from).collect()
}
