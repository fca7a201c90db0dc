//! Feeds libyaml's events to the builder, and steers round the inputs on which that parser panics.
//! A browser cannot catch a panic.

use std::io::Read;
use std::rc::Rc;

use libyaml_safer::{Encoding, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};

use crate::builder::{Builder, Text};
use crate::diagnose;
use crate::fault::{Fault, FaultKind};
use crate::limits::Size;
use crate::node::{Content, Node};

/// The parser needs the text to end in a line break. This one it keeps as it is, so that it can be
/// told from the user's own and taken off a block scalar again.
const ADDED_BREAK: &str = "\u{2028}";

/// Reads one document.
pub(crate) fn parse(text: &str, size: &mut Size) -> Result<Option<Rc<Node>>, Fault> {
    if let Some((at, c)) = text.char_indices().find(|&(_, c)| is_forbidden(c)) {
        return Err(FaultKind::Content.at(at..at + 1, diagnose::control_character(c)));
    }
    refuse_tag_before_comma(text, *size)?;
    build(text, size)
}

fn is_forbidden(c: char) -> bool {
    let allowed = matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    (c.is_control() && !allowed) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The parser panics on `[!tag, a]`, and only the parser knows which `!` starts a tag. So it first
/// reads a copy with `@` for each suspect: the same in a string or a comment, an error in a tag.
fn refuse_tag_before_comma(text: &str, mut size: Size) -> Result<(), Fault> {
    if !text.contains('!') {
        return Ok(());
    }
    let mut masked = String::with_capacity(text.len());
    for word in text.split_inclusive([' ', '\t', '\r', '\n']) {
        let (comma, comma_after_verbatim) = (word.rfind(','), word.rfind(">,"));
        masked.extend(word.char_indices().map(|(at, c)| {
            let verbatim = word[at..].starts_with("!<");
            let comma = if verbatim {
                comma_after_verbatim
            } else {
                comma
            };
            if c == '!' && comma > Some(at) { '@' } else { c }
        }));
    }
    if masked == text {
        return Ok(());
    }
    let was_masked = |at: usize| masked.as_bytes().get(at) != text.as_bytes().get(at);
    match build(&masked, &mut size) {
        Err(fault) if was_masked(fault.span.start) => {
            let message = "A `!` starts a tag, which needs a space after it. Put text in quotes.";
            Err(FaultKind::Syntax.at(fault.span, message))
        }
        _ => Ok(()),
    }
}

fn build(text: &str, size: &mut Size) -> Result<Option<Rc<Node>>, Fault> {
    let ending = if text.ends_with(['\n', '\r']) {
        ""
    } else {
        ADDED_BREAK
    };
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes().chain(ending.as_bytes()));
    parser.set_encoding(Encoding::Utf8);
    let mut builder = Builder::new(size);
    // For each open collection, whether it is written in brackets.
    let mut in_brackets = Vec::new();
    for event in parser {
        let event = event.map_err(|error| diagnose::parser_error(text, &error))?;
        let (start, end) = (
            event.start_mark.index as usize,
            event.end_mark.index as usize,
        );
        let mut span = start.min(text.len())..end.min(text.len());
        match event.data {
            EventData::Scalar {
                anchor,
                tag,
                mut value,
                style,
                ..
            } => {
                let plain = style == ScalarStyle::Plain;
                let in_brackets = in_brackets.last() == Some(&true);
                if let Some(message) = refused_by_go(&text[span.clone()], style, in_brackets) {
                    return Err(FaultKind::Syntax.at(span, message));
                }
                if end > text.len() && value.ends_with(ADDED_BREAK) {
                    value.pop();
                }
                span.end = span.start + text[span.clone()].trim_ascii_end().len();
                builder.scalar(
                    Text {
                        value,
                        tag,
                        anchor,
                        plain,
                    },
                    span,
                )?;
            }
            EventData::Alias { anchor } => builder.alias(&anchor, span)?,
            EventData::SequenceStart { anchor, style, .. } => {
                in_brackets.push(style == SequenceStyle::Flow);
                builder.open(Content::List(Vec::new()), anchor, span)?;
            }
            EventData::MappingStart { anchor, style, .. } => {
                in_brackets.push(style == MappingStyle::Flow);
                builder.open(Content::Map(Vec::new()), anchor, span)?;
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                in_brackets.pop();
                builder.close(span)?;
            }
            EventData::DocumentStart {
                version_directive: Some(version),
                ..
            } if version.minor != 1 => {
                let message = "Kubernetes reads only YAML 1.1. Remove the `%YAML` line.";
                return Err(FaultKind::Content.at(start..start, message));
            }
            EventData::DocumentStart { .. } if builder.take_root().is_some() => {
                let message = "A second document starts here. Put `---` on a line of its own.";
                return Err(FaultKind::Syntax.at(span, message));
            }
            _ => {}
        }
    }
    Ok(builder.take_root())
}

/// Why go-yaml would refuse a scalar that libyaml took. `source` may start with a tag.
fn refused_by_go(source: &str, style: ScalarStyle, in_brackets: bool) -> Option<&'static str> {
    match style {
        ScalarStyle::Plain if in_brackets && source.contains('?') => {
            Some("Inside brackets, a value with a `?` needs quotes.")
        }
        ScalarStyle::DoubleQuoted if source.split(r"\\").any(|run| run.contains(r"\/")) => {
            Some(r"Kubernetes does not know the escape `\/` in YAML. Write a plain `/`.")
        }
        _ => None,
    }
}
