//! Output for people. Users' text passes through here, so that it cannot steer their terminal.

use std::fmt::Display;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use healthpad_ide::explanation::Read;
use healthpad_ide::prose::shortened;
use healthpad_ide::{Diagnostic, Identity, Location, ScriptError, Span, Status, line_span};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn status(status: Status) -> String {
    status_as(status, status.as_str())
}

/// A status in a system's own word for it.
pub fn status_as(status: Status, word: &str) -> String {
    let (icon, colour) = match status {
        Status::Healthy => ('✔', AnsiColor::Green),
        Status::Suspended => ('‖', AnsiColor::Magenta),
        Status::Progressing => ('↻', AnsiColor::Cyan),
        Status::Missing => ('∅', AnsiColor::Yellow),
        Status::Degraded => ('✖', AnsiColor::Red),
        Status::Unknown => ('?', AnsiColor::Yellow),
        Status::Empty if word.is_empty() => return bold("○ Empty status"),
        Status::Empty => return bold(&format!("○ {word}")),
    };
    paint(colour.on_default().bold(), &format!("{icon} {word}"))
}

/// The first line of a verdict. `status` is rendered already.
pub fn heading(status: &str, subject: Option<&Identity>) -> String {
    let subject = subject.map(Identity::to_string).unwrap_or_default();
    format!("{status}  {}", harmless(&subject))
}

/// The line that says what `--expect` asked for in vain.
pub fn missed(expected: impl Display) -> String {
    paint(BAD, &format!("  expected {expected}")) + "\n"
}

/// A field that a check asked for.
pub fn read(read: &Read) -> String {
    match &read.value {
        Some(value) => block("read: ", &format!("{} = {value}", read.path)),
        None => block("absent: ", &read.path.to_string()),
    }
}

/// The start of a message, for where it has one line.
pub fn first_line(message: &str) -> String {
    const LONGEST: usize = 200;
    shortened(message.lines().next().unwrap_or_default(), LONGEST)
}

pub fn bold(text: &str) -> String {
    paint(Style::new().bold(), text)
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

/// `values.yaml:12: …`
pub fn placed(diagnostic: &Diagnostic) -> String {
    let line = diagnostic.line().map(|line| format!(":{line}"));
    let Diagnostic { file, message, .. } = diagnostic;
    format!("{file}{}: {message}", line.unwrap_or_default())
}

/// What was rendered for a terminal, without its colours.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn script_error(error: &ScriptError, file: &str, source: &str) -> String {
    let span = error.span.clone();
    let span = span.or_else(|| line_span(source, error.line?));
    let hint = match &error.hint {
        Some(hint) if error.needs_open_libs => Some(format!("{hint} Here, that is --open-libs.")),
        hint => hint.clone(),
    };
    let error = Diagnostic::new(&error.text).at(span.map(|span| Location::of(source, span)));
    diagnostic(&Diagnostic { hint, ..error }.in_file(file), source) + "\n"
}

/// A message above the line of `source` that it is about.
pub fn diagnostic(diagnostic: &Diagnostic, source: &str) -> String {
    let (level, word) = match diagnostic.is_error() {
        true => (Level::ERROR, "error"),
        false => (Level::WARNING, "warning"),
    };
    let level = match diagnostic.rule.as_str() {
        "" => level,
        rule => level.with_name(format!("{word}[{rule}]")),
    };
    let message: Vec<_> = diagnostic.message.lines().map(harmless).collect();
    let title = Group::with_title(level.secondary_title(message.join("\n")));
    let (name, location) = (harmless(&diagnostic.file), diagnostic.location.as_ref());
    let group = match location.map(|at| (at, excerpt(source, &at.span))) {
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
        None if name.is_empty() => title,
        None => title.element(Origin::path(name)),
    };
    let hint = diagnostic.hint.as_deref();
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
pub fn harmless(text: &str) -> String {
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
