//! Valid JSON, which kubectl reads as JSON: YAML 1.1 lacks surrogate pairs, among other things.

use std::rc::Rc;

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use crate::Span;
use crate::builder::{Builder, Text};
use crate::fault::{Fault, FaultKind};
use crate::limits::Size;
use crate::node::{Content, Node};

/// Whether the text is one JSON object or array, or several in a row as `jq` prints them.
pub(crate) fn is_json(text: &str) -> bool {
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '[']) && values.all(|value| value.is_ok())
}

/// The span of each value in a text that [`is_json`].
pub(crate) fn split(text: &str) -> impl Iterator<Item = Span> {
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    std::iter::from_fn(move || {
        let start = values.byte_offset();
        values.next()?.ok()?;
        Some(start..values.byte_offset())
    })
}

/// Reads one value, which is known to be valid, so that commas and colons say nothing new.
pub(crate) fn parse(text: &str, size: &mut Size) -> Result<Option<Rc<Node>>, Fault> {
    let mut builder = Builder::new(size);
    let mut start = 0;
    while let Some(&byte) = text.as_bytes().get(start) {
        let span = start..start + token_length(&text.as_bytes()[start..]);
        start = span.end;
        match byte {
            b'{' => builder.open(Content::Map(Vec::new()), None, span)?,
            b'[' => builder.open(Content::List(Vec::new()), None, span)?,
            b'}' | b']' => builder.close(span)?,
            b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => builder.scalar(scalar(text, &span)?, span)?,
        }
    }
    Ok(builder.take_root())
}

fn token_length(rest: &[u8]) -> usize {
    if rest[0] != b'"' {
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        return rest.iter().take_while(in_word).count().max(1);
    }
    let mut end = 1;
    while let Some(&byte) = rest.get(end).filter(|&&byte| byte != b'"') {
        end += if byte == b'\\' { 2 } else { 1 };
    }
    end + 1
}

fn scalar(text: &str, span: &Span) -> Result<Text, Fault> {
    let token = &text[span.clone()];
    let plain = !token.starts_with('"');
    let value = if plain {
        token.to_owned()
    } else {
        let message = "This string has a `\\u` escape that is only half of a surrogate pair.";
        serde_json::from_str(token).map_err(|_| FaultKind::Content.at(span.clone(), message))?
    };
    Ok(Text {
        value,
        tag: None,
        anchor: None,
        plain,
    })
}
