//! Which of tab, semicolon, comma and space separates the cells of a text.

use super::{Row, commonest};
use crate::error::Result;
use crate::formats::lines::Lines;

const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_ROWS: usize = 60;

/// Enough lines to get past a title when each line is very long.
const FEWEST_LINES: usize = 6;
const MOST_BYTES: usize = 2 << 20;

/// The separator that splits the first lines most evenly. Tab for a single column.
pub fn detect(lines: &mut Lines<'_>) -> Result<u8> {
    let mut wanted = SAMPLE_BYTES;
    while wanted < MOST_BYTES && count_line_ends(lines.ahead(wanted)?) < 2 * FEWEST_LINES {
        wanted *= 2;
    }
    let text = lines.ahead(wanted)?;
    let text = &text[..text.len().min(wanted)];
    let whole_lines = memchr::memrchr2(b'\n', b'\r', text).filter(|_| text.len() == wanted);
    let text = &text[..whole_lines.unwrap_or(text.len())];
    let lines = text.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii_start);
    let sample: Vec<_> =
        lines.filter(|line| !matches!(line, [] | [b'#' | b'`', ..])).take(SAMPLE_ROWS).collect();

    // Tabs are never there by chance. A semicolon wins a tie, since commas may be decimal marks.
    if evenness(&sample, b'\t')? > 0 {
        return Ok(b'\t');
    }
    let mut best = (0, b'\t');
    for separator in *b";, " {
        let score = evenness(&sample, separator)?;
        if score > best.0 {
            best = (score, separator);
        }
    }
    Ok(best.1)
}

fn count_line_ends(text: &[u8]) -> usize {
    memchr::memchr2_iter(b'\n', b'\r', text).take(2 * FEWEST_LINES).count()
}

/// The lines that `separator` splits, plus those that it splits into the commonest number of
/// cells. Zero unless it splits half of the later lines, which are past any title.
fn evenness(sample: &[&[u8]], separator: u8) -> Result<usize> {
    let mut row = Row::default();
    let mut counts = Vec::new();
    for line in sample {
        row.split(line, line.len(), separator)?;
        // Prose above the table has spaces too: they separate only where no other mark could.
        let is_prose = separator == b' ' && row.texts().any(|cell| has_separator(&cell));
        counts.push(if is_prose { 1 } else { row.len() });
    }
    let later = &counts[counts.len() / 2..];
    if 2 * later.iter().filter(|&&count| count > 1).count() < later.len() {
        return Ok(0);
    }
    counts.retain(|&count| count > 1);
    Ok(counts.len() + commonest(counts.into_iter()).1)
}

/// Whether a word has a comma that is no part of a number.
fn has_separator(word: &str) -> bool {
    word.contains(',')
        && !word.contains(' ')
        && !word.bytes().all(|byte| b"0123456789,.+-eE".contains(&byte))
}
