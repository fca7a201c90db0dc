//! Output for people. Users' text passes through here, so that it cannot steer their terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use healthpad_argo::{ScriptError, Status};
use healthpad_manifest::{Error, Location, Span, line_span};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();

/// A file's name and, if it could be read, its content.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub name: &'a str,
    pub content: &'a str,
}

impl<'a> Text<'a> {
    pub fn unread(name: &'a str) -> Self {
        Text { name, content: "" }
    }
}

pub fn status(status: Status) -> String {
    let (icon, colour) = match status {
        Status::Healthy => ('✔', AnsiColor::Green),
        Status::Suspended => ('‖', AnsiColor::Magenta),
        Status::Progressing => ('↻', AnsiColor::Cyan),
        Status::Missing => ('∅', AnsiColor::Yellow),
        Status::Degraded => ('✖', AnsiColor::Red),
        Status::Unknown => ('?', AnsiColor::Yellow),
        Status::Empty => return paint(Style::new().bold(), "○ Empty status"),
    };
    paint(colour.on_default().bold(), &format!("{icon} {status}"))
}

/// Text on one line, in a style.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", harmless(text))
}

/// Each line of a text, indented and behind a faint label. No line can pass for one of ours.
pub fn block(label: &str, text: &str) -> String {
    let line = |line| format!("  {FAINT}{label}{FAINT:#}{}\n", harmless(line));
    text.lines().map(line).collect()
}

pub fn input_error(text: Text, error: &Error) -> String {
    diagnostic(&error.message, text, error.location.as_ref(), None)
}

/// What was rendered for a terminal, without its colours.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn script_error(script: Text, error: &ScriptError) -> String {
    let span = error
        .span
        .clone()
        .or_else(|| line_span(script.content, error.line?));
    let location = span.map(|span| Location::of(script.content, span));
    let hint = match &error.hint {
        Some(hint) if error.needs_open_libs => Some(format!("{hint} Here, that is --open-libs.")),
        hint => hint.clone(),
    };
    diagnostic(&error.text, script, location.as_ref(), hint.as_deref())
}

/// A message above the source line that it is about.
fn diagnostic(
    message: &str,
    text: Text,
    location: Option<&Location>,
    hint: Option<&str>,
) -> String {
    diagnostic_as(Level::ERROR, message, text, location, hint)
}

pub fn diagnostic_as(
    level: Level,
    message: &str,
    text: Text,
    location: Option<&Location>,
    hint: Option<&str>,
) -> String {
    let message: Vec<_> = message.lines().map(harmless).collect();
    let title = Group::with_title(level.secondary_title(message.join("\n")));
    let name = harmless(text.name);
    let group = match location.map(|at| (at, excerpt(text.content, &at.span))) {
        Some((at, Some((line, span)))) => {
            let snippet = Snippet::source(line)
                .path(name)
                .line_start(at.line as usize);
            title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        Some((at, None)) => title.element(
            Origin::path(name)
                .line(at.line as usize)
                .char_column(at.column as usize),
        ),
        None => title.element(Origin::path(name)),
    };
    let hint = hint.map(|hint| Level::HELP.message(harmless(hint)));
    Renderer::styled().render(&[group.elements(hint)])
}

/// The line on which a span starts, and the span within it. None for a line too long to help.
fn excerpt(text: &str, span: &Span) -> Option<(String, Span)> {
    const LONGEST_LINE: usize = 2_000;
    let (before, rest) = text
        .split_at_checked(span.start)
        .filter(|_| !text.is_empty())?;
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_LINE))..];
    let before = before.rsplit(['\n', '\r']).next()?;
    let rest = rest[..rest.ceil_char_boundary(LONGEST_LINE)]
        .split(['\n', '\r'])
        .next()?;
    if before.len() + rest.len() >= LONGEST_LINE {
        return None;
    }
    let (marked, after) = rest.split_at(rest.ceil_char_boundary(span.len()));
    let [before, marked, after] = [before, marked, after].map(harmless);
    let span = before.len()..before.len() + marked.len();
    Some((before + &marked + &after, span))
}

/// Shows each control character as a symbol of its own, so that columns stay as they are.
fn harmless(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let symbol = |c: char| match c {
        '\t' => Some(c),
        ..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        _ => Some(c).filter(|&c| !is_harmful(c)),
    };
    text.chars()
        .map(|c| symbol(c).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Control characters, line separators, and the marks that reorder text.
pub fn is_harmful(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
