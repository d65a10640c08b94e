//! What the usual headings of expression and label tables mean.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::plain;

/// What a heading says its column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    /// Nothing: it is empty, or what pandas calls a column that had no name.
    Blank,
    /// Identifiers of genes.
    Gene,
    /// Identifiers of samples.
    Sample,
    /// Identifiers of either.
    Identifier,
    /// Facts about a gene or a measurement, which are no sample.
    Annotation,
    /// A figure computed over samples or genes.
    Summary,
    /// Classes.
    Label,
    /// Other facts about a sample, which are no gene.
    Clinical,
    /// Anything else, such as the name of a sample or a gene.
    Other,
}

const VOCABULARY: [(Heading, &str); 8] = [
    (Heading::Blank, "unnamed0 rownames index"),
    (
        Heading::Gene,
        "gene genes geneid geneids genename genesymbol symbol hugosymbol hgncsymbol hgncid \
         mgisymbol externalgenename entrez entrezid entrezgene entrezgeneid ncbigeneid ensembl \
         ensemblid ensemblgeneid ensembltranscriptid genestableid probe probeid probename probeset \
         probesetid probesetname idref feature featureid accession accessionnumber \
         geneaccessionnumber transcript transcriptid txid targetid trackingid refseq refseqid \
         unigene imageid cloneid orf yorf hybridizationref compositeelementref geneidentifier",
    ),
    (
        Heading::Sample,
        "sample samples sampleid samplename sampleidentifier samplebarcode patient patientid \
         subject subjectid caseid barcode specimen cellline geoaccession run",
    ),
    (Heading::Identifier, "id name names identifier uid"),
    (
        Heading::Annotation,
        "description genedescription desc genetitle title chr chrom chromosome seqnames start end \
         stop strand length genelength width effectivelength efflength gccontent transcriptlength \
         startposition endposition chromosomename biotype \
         genebiotype genetype transcriptids cytoband locus call abscall gweight codeclass",
    ),
    (
        Heading::Summary,
        "total totals grandtotal sum mean average avg median stdev variance basemean aveexpr \
         logfc log2fc log2foldchange foldchange lfcse logcpm pvalue pval padj adjpval fdr qvalue",
    ),
    (Heading::Label, "label labels class classes classlabel"),
    (
        Heading::Clinical,
        "type subtype group condition diagnosis phenotype status tissue disease cancer tumor \
         tumour outcome response target y age sex gender batch stage grade split eweight",
    ),
];

static HEADINGS: LazyLock<HashMap<&str, Heading>> = LazyLock::new(|| {
    let entries = VOCABULARY.iter().flat_map(|&(heading, words)| {
        words.split_ascii_whitespace().map(move |word| (word, heading))
    });
    entries.collect()
});

impl Heading {
    pub fn of(text: &str) -> Self {
        let name = plain(text);
        match HEADINGS.get(name.as_str()) {
            Some(&heading) => heading,
            None if name.is_empty() => Self::Blank,
            // Illumina follows each sample with its detection p-values.
            None if name.contains("detectionp") => Self::Annotation,
            None => Self::Other,
        }
    }

    /// Whether it heads identifiers of some kind.
    pub fn is_identifier(self) -> bool {
        matches!(self, Self::Gene | Self::Sample | Self::Identifier)
    }
}
