//! Finds the YAML among what was copied along with it: prompts, Markdown fences and titles.

use crate::Span;
use crate::diagnose::is_entry;
use crate::location::lines;
use crate::split::{BYTE_ORDER_MARK, is_blank};

const COMMANDS: [&str; 8] = [
    "kubectl ",
    "oc ",
    "k ",
    "helm ",
    "kustomize ",
    "argocd ",
    "microk8s ",
    "cat ",
];
const TICKS: &str = "```";
const PROMPT_ENDS: [char; 7] = ['$', '%', '#', '>', '❯', '➜', 'λ'];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Bare,
    /// Outside the fences of a text that has some.
    Prose,
    Fenced,
    /// In a fence that is marked as another language.
    Foreign,
}

/// The stretches of a text that hold YAML or JSON. If there are none, the whole text.
pub(crate) fn stretches(text: &str) -> Vec<Span> {
    let wrappings = wrappings(text);
    let fences = wrappings.iter().filter_map(|wrapping| wrapping.language);
    let mut setting = match fences.count() {
        0 | 1 => Setting::Bare,
        _ => Setting::Prose,
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for Wrapping { span, language } in wrappings {
        found.extend(trimmed(text, start..span.start, setting));
        start = span.end;
        setting = match (language, setting) {
            (None, _) | (_, Setting::Bare) => setting,
            (Some("lua" | "go" | "hcl" | "diff" | "python"), Setting::Prose) => Setting::Foreign,
            (_, Setting::Prose) => Setting::Fenced,
            _ => Setting::Prose,
        };
    }
    found.extend(trimmed(text, start..text.len(), setting));
    if found.is_empty() {
        found.push(0..text.len());
    }
    found
        .into_iter()
        .flat_map(|span| cut_at_indented_markers(text, span))
        .collect()
}

/// The same as far as one line tells. A title can only be on top.
pub(crate) fn is_wrapping(line: &str, is_on_top: bool) -> bool {
    let line = line.trim_start_matches(BYTE_ORDER_MARK).trim_ascii_end();
    let is_at_margin = !is_blank(line) && !line.starts_with([' ', '\t']);
    is_at_margin && (fence(line).is_some() || is_prompt(line) || is_on_top && is_title(line))
}

/// A fence or a prompt.
struct Wrapping<'a> {
    span: Span,
    /// None for a prompt.
    language: Option<&'a str>,
}

/// They start at the text's left margin: further in, they are part of a value.
fn wrappings(text: &str) -> Vec<Wrapping<'_>> {
    let lines = || content(text, 0..text.len());
    let margin = lines().map(|line| line.indent).min();
    let at_margin = lines().filter(|line| Some(line.indent) == margin);
    let mut found: Vec<_> = at_margin.filter_map(|line| leading(&line)).collect();
    let fences = found.iter().filter_map(|found| found.language).count();
    if fences > 0 {
        let trailing: Vec<_> = lines().filter_map(|line| trailing_fence(&line)).collect();
        // Backticks that close nothing belong to a value.
        if (fences + trailing.len()).is_multiple_of(2) {
            found.extend(trailing);
            found.sort_by_key(|wrapping| wrapping.span.start);
        }
    }
    found
}

/// In a chat, the first line of the YAML may follow its fence directly.
fn leading<'a>(line: &Line<'a>) -> Option<Wrapping<'a>> {
    let (end, language) = match fence(line.text) {
        Some(rest) if is_yaml_after_fence(rest) => (line.text_end - rest.len(), Some("")),
        None if !is_prompt(line.text) => return None,
        language => (line.text_end, language),
    };
    let span = line.span.start..end;
    Some(Wrapping { span, language })
}

fn is_yaml_after_fence(rest: &str) -> bool {
    is_entry(rest) || starts_manifest(rest)
}

/// The fence that a chat leaves at the end of the last line.
fn trailing_fence<'a>(line: &Line<'a>) -> Option<Wrapping<'a>> {
    let own = match fence(line.text) {
        Some(rest) if is_yaml_after_fence(rest) => rest,
        None if !is_prompt(line.text) => line.text,
        _ => return None,
    };
    let before = own.strip_suffix(TICKS)?;
    (!before.contains(TICKS)).then(|| Wrapping {
        span: line.text_end - TICKS.len()..line.text_end,
        language: Some(""),
    })
}

/// In a stretch that is indented as a whole, `---` is too, and YAML would not see it.
fn cut_at_indented_markers(text: &str, span: Span) -> Vec<Span> {
    let lines = || content(text, span.clone());
    let margin = lines().map(|line| line.indent).min().unwrap_or(0);
    let markers = lines().filter(|line| margin > 0 && line.indent == margin && line.text == "---");
    let (mut pieces, mut start) = (Vec::new(), span.start);
    for marker in markers {
        pieces.push(start..marker.span.start);
        start = marker.span.end;
    }
    pieces.push(start..span.end);
    pieces
}

struct Line<'a> {
    span: Span,
    indent: usize,
    /// Without the spaces around it.
    text: &'a str,
    text_end: usize,
}

/// The lines that are neither blank nor comments.
fn content(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    lines(&text[span.clone()]).filter_map(move |(at, whole)| {
        let line = whole.trim_start_matches(BYTE_ORDER_MARK);
        (!is_blank(line)).then(|| Line {
            span: span.start + at..span.start + at + whole.len(),
            indent: line.len() - line.trim_start_matches(' ').len(),
            text: line.trim_start_matches(' ').trim_ascii_end(),
            text_end: span.start + at + whole.trim_ascii_end().len(),
        })
    })
}

/// A stretch without its title. None if it holds nothing to read.
fn trimmed(text: &str, span: Span, setting: Setting) -> Option<Span> {
    let lines = || content(text, span.clone());
    let is_wanted = match setting {
        Setting::Foreign => false,
        Setting::Prose => lines().any(|line| starts_manifest(line.text)),
        Setting::Bare | Setting::Fenced => lines().next().is_some(),
    };
    if !is_wanted {
        return None;
    }
    let Some(first) = lines().find(|line| !is_title(line.text)) else {
        return Some(span);
    };
    // A line above something further in may be a key that has lost its colon.
    let last_title = lines().take_while(|line| is_title(line.text)).last();
    match last_title {
        Some(title) if first.indent <= title.indent || starts_manifest(first.text) => {
            Some(title.span.end..span.end)
        }
        _ => Some(span),
    }
}

fn starts_manifest(line: &str) -> bool {
    line.starts_with("apiVersion:") || line == "{" || line.starts_with("{\"")
}

fn is_title(line: &str) -> bool {
    let is_yaml = line.starts_with(['{', '[', '-', '&', '!', '?', '%', '"', '\'', '|']);
    let is_underline = line.len() > 3 && line.bytes().all(|byte| byte == b'-');
    let first_word = line.split([' ', ':', '=']).next().unwrap_or_default();
    let is_field = matches!(
        first_word,
        "apiVersion" | "kind" | "metadata" | "spec" | "status" | "data" | "items"
    );
    let is_sentence = line.ends_with(':') && line.contains(' ') && !line.contains(": ");
    is_underline || !(is_yaml || is_field) && (!is_entry(line) || is_sentence)
}

/// The language that a fence names, which may be empty.
fn fence(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(TICKS).or(line.strip_prefix("~~~"))?;
    Some(rest.trim_start_matches(['`', '~', ' ']))
}

/// `$ kubectl get …`, the same after `me@host:~$`, or a prompt that waits for the next command.
fn is_prompt(line: &str) -> bool {
    let is_command = |text: &str| COMMANDS.iter().any(|command| text.starts_with(command));
    if line.starts_with("$ ") || line.starts_with(['❯', '➜']) {
        return true;
    }
    if is_entry(line) || line.starts_with(['-', '{', '[', '"', '\'']) {
        return false;
    }
    let mut after_prompts = line.split(PROMPT_ENDS).skip(1).map(str::trim_start);
    let is_waiting =
        line.ends_with(PROMPT_ENDS) && (line.len() == 1 || line.contains(['@', '~', '\\']));
    is_waiting || is_command(line) || after_prompts.any(is_command)
}
