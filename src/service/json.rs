//! JSON bodies, read so that limits are met before memory is spent.
//!
//! A request type keeps its long lists and maps as [`RawValue`], and walks them one item at a time.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::formats::ProteinSet;
use crate::limits::Limits;

/// A string, borrowed from the body where it can be. A whole number is taken as its digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text<'a>(pub Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextVisitor;
        impl<'de> Visitor<'de> for TextVisitor {
            type Value = Text<'de>;
            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }
            fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
                Ok(Text(text.into()))
            }
            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Text(text.to_owned().into()))
            }
            fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
                Ok(Text(number.to_string().into()))
            }
        }
        deserializer.deserialize_any(TextVisitor)
    }
}

fn malformed(place: &str, cause: impl fmt::Display) -> Error {
    // The parser's message may quote a value of any length.
    let cause: String = cause.to_string().chars().take(300).collect();
    Error::malformed("malformed_json", format!("{place}: {cause}"))
}

/// Parses a whole body.
pub fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T> {
    parse_with(body, PhantomData)
}

/// Parses a whole body with a reader that has state of its own.
pub fn parse_with<'a, S: de::DeserializeSeed<'a>>(body: &'a [u8], seed: S) -> Result<S::Value> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // Serde would also fill a struct from an array, by position.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(malformed(
            "the body",
            "expected a JSON object; to send files, use curl -F name=@file",
        ));
    }
    // Checked once here, so that the parser need not check each string.
    let text = str::from_utf8(body).map_err(|cause| malformed("the body", cause))?;
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = seed.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|cause| malformed("the body", cause))
}

/// Parses one part of a body, which errors call `place`.
pub fn parse_part<'a, T: Deserialize<'a>>(
    part: &'a RawValue,
    place: impl FnOnce() -> String,
) -> Result<T> {
    serde_json::from_str(part.get()).map_err(|cause| malformed(&place(), without_position(&cause)))
}

/// A position within a part would be taken for one within the body.
fn without_position(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message).to_owned()
}

/// Calls `visit` on each element of the array that errors call `field`.
pub fn each_element<'a, T: Deserialize<'a>>(
    array: &'a RawValue,
    field: &str,
    mut visit: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    walk(array, field, false, |_, element| visit(element))
}

/// Calls `visit` on each key and value of the object that errors call `field`.
pub fn each_entry<'a, T: Deserialize<'a>>(
    object: &'a RawValue,
    field: &str,
    visit: impl FnMut(&str, T) -> Result<()>,
) -> Result<()> {
    walk(object, field, true, visit)
}

/// Reads a `proteins` object, from identifiers to sequences.
pub fn protein_set(object: Option<&RawValue>, limits: &Limits) -> Result<ProteinSet> {
    let mut proteins = ProteinSet::default();
    if let Some(object) = object {
        each_entry(object, "proteins", |id, sequence: Text| {
            proteins.insert(id, &sequence.0, limits)
        })?;
    }
    Ok(proteins)
}

fn walk<'a, T: Deserialize<'a>>(
    raw: &'a RawValue,
    field: &str,
    is_object: bool,
    visit: impl FnMut(&str, T) -> Result<()>,
) -> Result<()> {
    let mut walker =
        Walker { visit, is_object, position: 0, key: None, refusal: None, item: PhantomData };
    let outcome = serde_json::Deserializer::from_str(raw.get()).deserialize_any(&mut walker);
    outcome.map_err(|cause| {
        let place = match (walker.key, walker.position) {
            (Some(Text(key)), _) => format!("{field}, {}", crate::error::quoted(&key)),
            (None, 0) => field.to_owned(),
            (None, position) => format!("{field}, item {position}"),
        };
        walker.refusal.unwrap_or_else(|| malformed(&place, without_position(&cause)))
    })
}

struct Walker<'a, T, F> {
    visit: F,
    is_object: bool,
    position: usize,
    key: Option<Text<'a>>,
    /// Why `visit` stopped the walk; serde's errors cannot carry it.
    refusal: Option<Error>,
    item: PhantomData<T>,
}

impl<T, F: FnMut(&str, T) -> Result<()>> Walker<'_, T, F> {
    fn take<E: de::Error>(&mut self, item: T) -> Result<(), E> {
        (self.visit)(self.key.as_ref().map_or("", |key| &key.0), item).map_err(|refusal| {
            self.refusal = Some(refusal);
            E::custom("refused")
        })
    }
}

impl<'a, T: Deserialize<'a>, F: FnMut(&str, T) -> Result<()>> Visitor<'a>
    for &mut Walker<'a, T, F>
{
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.is_object { "an object" } else { "an array" })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> Result<(), A::Error> {
        if self.is_object {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        loop {
            self.position += 1;
            let Some(element) = elements.next_element()? else { return Ok(()) };
            self.take(element)?;
        }
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        if !self.is_object {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        while let Some(key) = entries.next_key()? {
            self.key = Some(key);
            self.take(entries.next_value()?)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raw(text: &str) -> &RawValue {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn errors_name_the_item() {
        let error = each_element(raw("[1, 2, true]"), "ids", |_: Text| Ok(())).unwrap_err();
        assert_eq!(error.detail, "ids, item 3: invalid type: boolean `true`, expected a string");
        let error = each_entry(raw(r#"{"p": []}"#), "proteins", |_, _: Text| Ok(())).unwrap_err();
        assert_eq!(error.detail, "proteins, \"p\": invalid type: sequence, expected a string");
    }

    #[test]
    fn a_refusal_stops_the_walk_and_comes_back_whole() {
        let mut seen = 0;
        let error = each_element(raw("[1, 2, 3]"), "ids", |_: u8| {
            seen += 1;
            Limits { pairs: 1, ..Limits::NONE }.check_pairs(seen)
        });
        assert_eq!((error.unwrap_err().code, seen), ("limit_exceeded", 2));
    }
}
