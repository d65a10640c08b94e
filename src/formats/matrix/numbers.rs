//! Cells into numbers, with either decimal mark and with marks between thousands.

mod short;

use std::str::FromStr;

use serde::Deserialize;
use utoipa::ToSchema;

use crate::error::{Error, Result, quoted};
use crate::formats::lines::trim;
use crate::formats::table::Row;
use crate::formats::words::is_missing;

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// `1,234.5`
    #[serde(alias = ".", alias = "dot")]
    Point,
    /// `1.234,5`
    #[serde(alias = ",")]
    Comma,
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Error::malformed("invalid_option", "the decimal mark is `point` or `comma`")),
        }
    }
}

impl Decimal {
    /// Reads a number that may have marks between its thousands.
    fn parse(self, cell: &str) -> Option<f64> {
        let (mark, thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let unsigned = cell.strip_prefix(['-', '\u{2212}', '+']).unwrap_or(cell);
        let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
        let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']);
        let first = groups.next()?;
        let mut digits = String::from(first);
        for group in groups {
            let is_group = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
            if !is_group || first.len() > 3 || !first.starts_with(|lead| matches!(lead, '1'..='9'))
            {
                return None;
            }
            digits += group;
        }
        if !fraction.is_empty() {
            digits.extend([".", fraction]);
        }
        let is_unsigned = !digits.starts_with(['-', '+']);
        let value: f64 = fast_float2::parse(digits).ok().filter(|_| is_unsigned)?;
        Some(if cell.starts_with(['-', '\u{2212}']) { -value } else { value })
    }
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Missing,
    Number,
    Text,
}

impl Kind {
    /// A number under either decimal mark counts.
    pub fn of(cell: &[u8]) -> Self {
        if fast_float2::parse::<f64, _>(cell).is_ok_and(f64::is_finite) {
            return Self::Number;
        }
        let cell = String::from_utf8_lossy(cell);
        match trim(&cell) {
            cell if is_missing(cell) => Self::Missing,
            cell if Decimal::Point.parse(cell).or(Decimal::Comma.parse(cell)).is_some() => {
                Self::Number
            }
            _ => Self::Text,
        }
    }
}

/// Reads the cells of one table.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    /// `None` while no cell has shown it. A point is then a decimal mark, and `1,234` is refused.
    pub decimal: Option<Decimal>,
}

impl Numbers {
    /// Takes the decimal mark from the cells that can be read only one way.
    pub fn detect<'a>(cells: impl Iterator<Item = &'a [u8]>, is_typed: bool) -> Result<Self> {
        const ENOUGH: usize = 32;
        let (mut points, mut commas) = (0, 0);
        let (mut grouped, mut has_hundreds, mut has_thousands) = (None, false, false);
        for cell in cells {
            if !cell.iter().any(|byte| matches!(byte, b'.' | b',')) {
                let digits = cell.iter().filter(|byte| byte.is_ascii_digit()).count();
                has_hundreds |= digits == 3;
                has_thousands |= digits > 3;
                continue;
            }
            let text = String::from_utf8_lossy(cell);
            match (Decimal::Point.parse(trim(&text)), Decimal::Comma.parse(trim(&text))) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                (Some(_), Some(_)) => grouped = grouped.or(Some(text)),
                (None, None) => {}
            }
            if points + commas == ENOUGH {
                break;
            }
        }
        let decimal = match (points, commas, grouped) {
            // Whole numbers up to 999, and three digits after every mark: those may be thousands.
            (0, 0, Some(cell)) if has_hundreds && !has_thousands && !is_typed => {
                return Err(two_readings(&cell));
            }
            (0, 0, _) => None,
            _ if commas > points => Some(Decimal::Comma),
            _ => Some(Decimal::Point),
        };
        Ok(Self { decimal })
    }

    /// The number in a cell, if it is as short and plain as most are.
    #[inline(always)]
    pub fn read_short(self, row: &Row, column: usize) -> Option<f64> {
        let mark = if self.decimal == Some(Decimal::Comma) { b',' } else { b'.' };
        let (window, length) = row.window(column)?;
        short::parse(window, length, mark)
    }

    /// A number in any form, or NaN for a missing one. `-Inf`, the logarithm of 0, has a rank.
    pub fn read(self, cell: &[u8]) -> Result<f64> {
        let plain = match self.decimal {
            Some(Decimal::Comma) => parse_plain_comma(cell),
            _ => fast_float2::parse(cell).ok(),
        };
        match plain {
            Some(value) if value.is_finite() => Ok(value),
            _ => self.read_unusual(cell),
        }
    }

    #[cold]
    fn read_unusual(self, cell: &[u8]) -> Result<f64> {
        let cell = String::from_utf8_lossy(cell);
        let cell = trim(&cell);
        if is_missing(cell) {
            return Ok(f64::NAN);
        }
        let refuse =
            |cause: &str| Error::unusable("invalid_value", format!("{} {cause}", quoted(cell)));
        match self.decimal.unwrap_or(Decimal::Point).parse(cell) {
            Some(_) if self.decimal.is_none() && cell.contains(',') => Err(two_readings(cell)),
            Some(f64::INFINITY) => {
                Err(refuse("is infinite: correct it, or write NA if it is missing"))
            }
            Some(value) => Ok(value),
            None if Kind::of(cell.as_bytes()) == Kind::Number => Err(refuse(
                "has another decimal mark than the table's: use one throughout, and name it with \
                 --decimal point or --decimal comma",
            )),
            None => Err(refuse("is not a number: correct it, or write NA if it is missing")),
        }
    }
}

fn parse_plain_comma(cell: &[u8]) -> Option<f64> {
    let mut copy = [0_u8; 32];
    let copy = copy.get_mut(..cell.len())?;
    for (copy, &byte) in copy.iter_mut().zip(cell) {
        *copy = match byte {
            b',' => b'.',
            b'.' => b',',
            _ => byte,
        };
    }
    fast_float2::parse(copy).ok()
}

fn two_readings(cell: &str) -> Error {
    super::ambiguous(format!(
        "the mark in {} could be a decimal mark or stand between thousands: say which is the \
         decimal mark with --decimal point or --decimal comma",
        quoted(cell)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &[&str]) -> Result<Vec<f64>> {
        let numbers = Numbers::detect(cells.iter().map(|cell| cell.as_bytes()), false)?;
        cells.iter().map(|cell| numbers.read(cell.as_bytes())).collect()
    }

    #[test]
    fn one_clear_cell_settles_the_others() {
        assert_eq!(read(&["1,234", "0,5", "-1,5e2"]).unwrap(), [1.234, 0.5, -150.0]);
        assert_eq!(read(&["1,234", " 0.5", "\u{2212}2"]).unwrap(), [1234.0, 0.5, -2.0]);
        assert_eq!(read(&["1.234", "1\u{a0}234,5"]).unwrap(), [1234.0, 1234.5]);
        assert_eq!(read(&["1.234", "-Inf"]).unwrap(), [1.234, f64::NEG_INFINITY]);
    }

    #[test]
    fn unsettled_cells_name_the_option() {
        for cells in [&["1,234", "12"][..], &["1.234", "512"], &["1.5", "2.5", "3,5"]] {
            assert!(read(cells).unwrap_err().detail.contains("--decimal"), "{cells:?}");
        }
    }

    #[test]
    fn near_numbers_are_refused() {
        for cell in ["--1", "1 2", "1.2.3", "-", "12%", "#DIV/0!", "Inf", "1e999", "<5"] {
            assert_eq!(read(&[cell]).unwrap_err().code, "invalid_value", "{cell}");
        }
    }
}
