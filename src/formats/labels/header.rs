//! The header of a label table, if it has one.

use foldhash::HashSet;

use crate::formats::headings::Heading;
use crate::formats::table::{Row, commonest, is_row_numbers, note_titles};
use crate::formats::words::plain;

/// The headings (none without a header), and the position of the first row of labels.
///
/// `is_joined` says whether a row names a sample, and `wanted` is `--label-column`.
pub fn find(
    rows: &[Row],
    is_joined: &dyn Fn(&Row) -> bool,
    wanted: Option<&str>,
    warnings: &mut Vec<String>,
) -> (Vec<String>, usize) {
    let (above, below) = rows.split_at(rows.iter().position(is_joined).unwrap_or(0));
    let width = commonest(below.iter().map(Row::width)).0;
    let cells_below: HashSet<_> = below.iter().flat_map(|row| row.texts().enumerate()).collect();
    // A row above the first sample is a label without a sample when its class comes again.
    let is_label = |row: &Row| {
        let mut cells = row.texts().enumerate().filter(|(_, cell)| !cell.is_empty());
        !row.is_comment()
            && !Heading::of(&row.text(0)).is_identifier()
            && cells.any(|cell| cells_below.contains(&cell))
    };
    let above = &above[..above.iter().position(is_label).unwrap_or(above.len())];

    let is_heading = |cell: &str| {
        !matches!(Heading::of(cell), Heading::Other | Heading::Blank)
            || wanted.is_some_and(|wanted| plain(wanted) == plain(cell))
    };
    let has_heading = |row: &Row| row.filled().any(|cell| is_heading(&cell));
    let fits = |row: &Row| match row.is_comment() {
        true => row.width() == width && has_heading(row),
        false => row.width() + 1 >= width,
    };
    let candidates = above.iter().enumerate().filter(|(_, row)| fits(row));
    let best = candidates.max_by_key(|(_, row)| {
        (has_heading(row), !row.is_comment(), row.filled().count().min(width))
    });
    note_titles(&above[..best.map_or(above.len(), |(at, _)| at)], warnings);
    let Some((position, header)) = best else { return (Vec::new(), above.len()) };

    let mut names: Vec<_> = header.texts().map(String::from).collect();
    // R writes no heading above its row names, which a column of identifiers may repeat.
    let has_row_names = !Heading::of(&names[0]).is_identifier()
        || is_row_numbers(&rows[position + 1..], 0)
        || below[0].text(0) == below[0].text(1);
    if header.width() + 1 == width && !names[0].is_empty() && has_row_names {
        names.insert(0, String::new());
    }
    (names, position + 1)
}
