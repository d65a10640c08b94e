//! A request's options and files, from its query and its multipart body.

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::header;
use futures_util::FutureExt;
use serde::de::value::{Error as FieldError, MapDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::payload::Payload;
use crate::error::{Error, Result, quoted};
use crate::formats::{ByteCount, Input};
use crate::limits::Limits;

/// More than any route takes, so that only a faulty form meets these.
const MOST_FIELDS: usize = 32;
const LONGEST_OPTION: usize = 1024;

/// What a request holds.
pub struct Form {
    /// The whole body, unless it is multipart.
    pub body: Option<Bytes>,
    file_fields: &'static [&'static str],
    files: Vec<File>,
    options: Vec<(String, String)>,
    inflated: ByteCount,
}

struct File {
    field: String,
    /// What errors call it.
    name: String,
    content: Bytes,
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::malformed("malformed_form", format!("the form cannot be read: {cause}"))
}

impl Form {
    /// Reads a request. The `file_fields` of a multipart body are files, and the rest options.
    pub fn read(
        payload: &Payload,
        limits: &Limits,
        file_fields: &'static [&'static str],
    ) -> Result<Self> {
        let query = payload.head.uri.query().unwrap_or_default();
        let options = serde_urlencoded::from_str(query).map_err(malformed)?;
        let inflated = ByteCount::default();
        let mut form = Self { body: None, file_fields, files: Vec::new(), options, inflated };
        let (content, content_type) =
            (payload.content(limits)?, payload.header(header::CONTENT_TYPE));
        if content_type.get(..10).is_some_and(|start| start.eq_ignore_ascii_case("multipart/")) {
            // The body is all in memory, so the parser never has to wait.
            let outcome = form.read_fields(content_type, content).now_or_never();
            outcome.unwrap_or_else(|| Err(malformed("it is cut short")))?;
        } else {
            form.body = Some(content);
        }
        Ok(form)
    }

    async fn read_fields(&mut self, content_type: &str, content: Bytes) -> Result<()> {
        let request = Request::builder().header(header::CONTENT_TYPE, content_type);
        let mut request = request.body(Body::from(content)).map_err(malformed)?;
        DefaultBodyLimit::disable().apply(&mut request);
        let mut fields = Multipart::from_request(request, &()).await.map_err(malformed)?;
        let unreadable =
            |cause: axum::extract::multipart::MultipartError| malformed(cause.body_text());
        while let Some(part) = fields.next_field().await.map_err(unreadable)? {
            let field = part.name().unwrap_or_default().to_owned();
            let file_name = part.file_name().map(str::to_owned);
            self.add(field, file_name, part.bytes().await.map_err(unreadable)?)?;
        }
        Ok(())
    }

    fn add(&mut self, field: String, file_name: Option<String>, content: Bytes) -> Result<()> {
        let refuse = |cause: &str| {
            Err(Error::malformed("invalid_field", format!("the field {} {cause}", quoted(&field))))
        };
        if file_name.as_deref().is_none_or(str::is_empty) && content.is_empty() {
            // A browser sends this for a file that was not chosen, or a box that was left empty.
        } else if self.files.iter().any(|file| file.field == field) {
            return refuse("is given twice: join the files into one");
        } else if self.file_fields.contains(&&*field) {
            let name = file_name.map_or(field.clone(), |name| format!("{field} {}", quoted(&name)));
            self.files.push(File { field, name, content });
        } else if content.len() > LONGEST_OPTION || self.options.len() == MOST_FIELDS {
            return refuse(&format!(
                "is no option, and the files are {}",
                self.file_fields.join(", ")
            ));
        } else {
            self.options.push((field, String::from_utf8_lossy(&content).into_owned()));
        }
        Ok(())
    }

    /// Whether a field of this name came as a file.
    pub fn has_file(&self, field: &str) -> bool {
        self.files.iter().any(|file| file.field == field)
    }

    pub fn file(&self, field: &str) -> Option<Input<'_>> {
        let file = self.files.iter().find(|file| file.field == field)?;
        Some(Input::new(&file.name, &file.content[..]).counted_with(&self.inflated))
    }

    pub fn required_file(&self, field: &str) -> Result<Input<'_>> {
        self.file(field).ok_or_else(|| {
            let detail =
                format!("the form has no {field} file: add it, as in curl -F {field}=@FILE");
            Error::malformed("missing_field", detail)
        })
    }

    /// The query's parameters and the form's other fields. An unknown one is an error.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T> {
        let fields = self.options.iter().map(|(name, text)| (&**name, Typed { name, text }));
        T::deserialize(MapDeserializer::new(fields)).map_err(|cause: FieldError| {
            let mut detail: String = cause.to_string().chars().take(300).collect();
            if detail.starts_with("unknown field") && !self.file_fields.is_empty() {
                detail += &format!("; the files of a form are {}", self.file_fields.join(", "));
            }
            Error::malformed("invalid_field", detail)
        })
    }
}

/// An option's text, read as the type that is wanted. Python writes `True`, and R `TRUE`.
struct Typed<'a> {
    name: &'a str,
    text: &'a str,
}

impl Typed<'_> {
    fn refusal(&self, wanted: &str) -> FieldError {
        de::Error::custom(format!("{} is {}, but must be {wanted}", self.name, quoted(self.text)))
    }
}

impl<'de> IntoDeserializer<'de> for Typed<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Typed<'_> {
    type Error = FieldError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_str(self.text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_some(self)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        match &*self.text.trim().to_ascii_lowercase() {
            "true" | "1" | "yes" | "on" => visitor.visit_bool(true),
            "false" | "0" | "no" | "off" => visitor.visit_bool(false),
            _ => Err(self.refusal("true or false")),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_u64(self.text.trim().parse().map_err(|_| self.refusal("a whole number"))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_f64(self.text.trim().parse().map_err(|_| self.refusal("a number"))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        visitor.visit_enum(self.text.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
