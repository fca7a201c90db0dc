//! Recognises YAML, JSON, Terraform or a template where a script should be.

use healthpad_manifest::{Span, line_spans};

use super::SyntaxError;

/// A better error, if the text that failed to parse is not meant as plain Lua at all.
pub fn blame(source: &str, error: &SyntaxError) -> Option<SyntaxError> {
    let lines = || lines(source).filter(|(_, _, text)| !text.is_empty());
    let whole = |(line, start, text): (u32, usize, &str), message: &str| {
        SyntaxError::new(message, line, start..start + text.len())
    };
    let first = lines().next()?;
    if first.2.starts_with("#!") {
        return Some(whole(first, "Argo CD does not skip a `#!` line: remove it"));
    }
    let first = lines().find(|(_, _, text)| !text.starts_with('#') && *text != "---")?;
    if let Some(line) = lines().find(|(_, _, text)| opens_heredoc(text)) {
        let message =
            "this is Terraform with a text inside: keep only the Lua, from under this line";
        return Some(whole(line, message));
    }
    if is_yaml_key(first.2.trim_start_matches("- ")) {
        let message = if source.contains("health.lua") || source.contains("customizations") {
            "this is YAML with a script inside: keep only the Lua, from under its `|` line"
        } else {
            "this looks like YAML, not Lua: a manifest belongs in the resource, not the script"
        };
        return Some(whole(first, message));
    }
    if first.2.starts_with('{') && source.contains("\"apiVersion\"") {
        let message =
            "this looks like JSON, not Lua: a manifest belongs in the resource, not the script";
        return Some(whole(first, message));
    }
    let (line, start, text) = lines().find(|(line, ..)| *line == error.line)?;
    let action = template_action(text)?;
    let message = "`{{ … }}` is a template: render it first, with `helm template` for example";
    Some(SyntaxError {
        is_template: true,
        ..SyntaxError::new(message, line, start + action.start..start + action.end)
    })
}

/// Each line's number, and its offset and text without the space around it.
fn lines(source: &str) -> impl Iterator<Item = (u32, usize, &str)> {
    (1..).zip(line_spans(source)).map(|(number, span)| {
        let text = source[span.clone()]
            .trim_start_matches('\u{feff}')
            .trim_start();
        (number, span.end - text.len(), text)
    })
}

/// `key: value` or `key:`. A method call has no space after its colon.
fn is_yaml_key(line: &str) -> bool {
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || "._-/*".contains(c);
    line.split_once(':').is_some_and(|(key, value)| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(is_in_key)
            && (value.is_empty() || value.starts_with(' '))
    })
}

/// `key = <<-EOT`
fn opens_heredoc(line: &str) -> bool {
    line.rsplit_once("<<").is_some_and(|(key, mark)| {
        let mark = mark.trim_start_matches('-');
        key.trim_end().ends_with(['=', '[', '(', ':'])
            && !key.starts_with("--")
            && !mark.is_empty()
            && mark.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
    })
}

/// A `{{ … }}` that cannot be a table in a table.
fn template_action(line: &str) -> Option<Span> {
    let start = line.find("{{")?;
    let length = line[start..].find("}}")? + 2;
    let inside = line[start + 2..].trim_start_matches(['-', ' ']);
    let is_field = inside
        .strip_prefix('.')
        .is_some_and(|name| !name.starts_with(|c: char| c == '.' || c.is_ascii_digit()));
    let openings = [
        "$",
        "if ",
        "else ",
        "end ",
        "range ",
        "with ",
        "include ",
        "template ",
    ];
    let is_action = is_field || openings.iter().any(|opening| inside.starts_with(opening));
    is_action.then_some(start..start + length)
}
