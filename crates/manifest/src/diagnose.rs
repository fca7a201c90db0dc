//! Says in plain words why a document cannot be read. The parser sees only symptoms.

use crate::fault::{Fault, FaultKind};
use crate::location::lines;
use crate::split::is_blank;

pub const TEMPLATE: &str =
    "`{{ … }}` makes this a template. Render it first, with `helm template` for example.";

const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];
const CURLY: &str = "These are curly quotes, as a chat or a word processor makes them. Replace them with straight ones.";

/// The mistake behind a fault, if it is a common one, or else the fault itself.
pub(crate) fn find_cause(text: &str, fault: Fault) -> Fault {
    if fault.kind != FaultKind::Syntax {
        return fault;
    }
    let mut content = lines(text).filter(|(_, line)| !is_blank(line) && !line.starts_with(['%']));
    let Some(first) = content.next() else {
        return fault;
    };
    if is_lua(text) {
        let message = "This looks like a Lua script, not a resource. Are the two swapped?";
        return whole_line(first, message);
    }
    let (previous, faulty) = content
        .take_while(|(at, _)| *at <= fault.span.start)
        .fold((first, first), |(_, last), line| (last, line));
    // A line that lacks its `: ` runs on into the next, and the parser stumbles only there.
    let runs_on = !is_entry(previous.1) && is_entry(faulty.1);
    let has_entries = lines(text).any(|(_, line)| is_entry(line));
    pasted_along(first)
        .or_else(|| pasted_along(faulty))
        .or_else(|| stray_text(faulty))
        .or_else(|| stray_text(previous).filter(|_| runs_on))
        .or_else(|| title(first).filter(|_| has_entries))
        .unwrap_or(fault)
}

fn is_lua(text: &str) -> bool {
    let any_line = |starts: &[&str]| {
        lines(text).any(|(_, line)| {
            starts
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        })
    };
    any_line(&[
        "local ",
        "return ",
        "return{",
        "function ",
        "if obj.",
        "hs = ",
        "hs.",
    ]) && !any_line(&["apiVersion:", "kind:", "\"kind\":"])
        // Helm values have no kind, and hold scripts in blocks.
        && !lines(text).any(|(_, line)| opens_block(line))
}

fn opens_block(line: &str) -> bool {
    let before = line.trim_end().trim_end_matches(['-', '+']);
    let key = before.strip_suffix(['|', '>']);
    key.is_some_and(|key| key.trim_end().ends_with(':'))
}

/// A line that was copied along with the resource.
fn pasted_along(line: (usize, &str)) -> Option<Fault> {
    let text = line.1.trim();
    let message = if text.starts_with("```") {
        "This is a Markdown code fence. Remove it, above and below the resource."
    } else if text.starts_with("$ ") || (text.contains("kubectl ") && !is_entry(text)) {
        "This is a shell command. Remove the line, and keep only its output."
    } else if text == "---" && line.1.starts_with(' ') {
        "A `---` separates documents only at the very start of a line. Remove the indentation."
    } else {
        return None;
    };
    Some(whole_line(line, message))
}

fn title(line: (usize, &str)) -> Option<Fault> {
    let text = line.1.trim();
    let is_yaml = text.contains(':') || text.starts_with(['{', '[', '-', '&', '!', '?']);
    let message =
        "This line is not `key: value`. If it is a title, remove it or start it with `#`.";
    (!is_yaml).then(|| whole_line(line, message))
}

/// Something within a line that has no place in YAML.
fn stray_text((at, line): (usize, &str)) -> Option<Fault> {
    let fault = |start: usize, length: usize, message: &str| {
        Some(FaultKind::Syntax.at(at + start..at + start + length, message))
    };
    // What follows a straight quote is most likely inside a string.
    let bare = line.split(['"', '\'']).next().unwrap_or_default();
    if let Some(start) = bare.find("{{") {
        let length = line[start..].find("}}").map_or(2, |end| end + 2);
        return Some(FaultKind::Template.at(at + start..at + start + length, TEMPLATE));
    }
    let indentation = &line[..line.len() - line.trim_start().len()];
    if let Some(start) = indentation
        .find('\t')
        .filter(|_| !line.trim_start().starts_with('"'))
    {
        return fault(start, 1, TAB);
    }
    if let Some((start, c)) = bare.char_indices().find(|&(_, c)| is_odd_space(c)) {
        return fault(start, c.len_utf8(), &odd_space(c));
    }
    fault(bare.find(['“', '„', '‘'])?, 1, CURLY)
}

/// With an odd space after each colon, a map reads as one long text, and the parser sees no fault.
pub(crate) fn map_read_as_text(text: &str) -> Option<Fault> {
    if text.contains(": ") {
        return None;
    }
    lines(text).find_map(|(at, line)| {
        let (key, rest) = line.split(['"', '\'', '#']).next()?.split_once(':')?;
        let space = rest.chars().next().filter(|&c| is_odd_space(c))?;
        let start = at + key.len() + 1;
        Some(FaultKind::Content.at(start..start + space.len_utf8(), odd_space(space)))
    })
}

/// What `kubectl describe` prints may well read as YAML, with other names for every field.
pub(crate) fn description(text: &str) -> Option<Fault> {
    let first = lines(text).find(|(_, line)| !is_blank(line))?;
    let has = |key| lines(text).any(|(_, line)| line.trim_start().starts_with(key));
    let is_one = first.1.trim_start().starts_with("Name: ")
        && (has("Labels: ") || has("API Version: "))
        && !has("kind:");
    let message = "This is what `kubectl describe` prints. Use `kubectl get KIND NAME -o yaml`.";
    is_one.then(|| Fault {
        kind: FaultKind::Content,
        ..whole_line(first, message)
    })
}

const TAB: &str = "This line is indented with a tab. YAML allows only spaces there.";

/// Why an unquoted key, though valid, cannot be what its author meant.
pub(crate) fn mangled_key(key: &str) -> Option<String> {
    let mut after_dashes = key.trim_start_matches('-').chars();
    match after_dashes.next()? {
        c if is_odd_space(c) => Some(odd_space(c)),
        _ => has_curly_quotes(key).then(|| CURLY.to_owned()),
    }
}

pub(crate) fn has_curly_quotes(text: &str) -> bool {
    text.starts_with(CURLY_QUOTES) && text.ends_with(CURLY_QUOTES)
}

pub(crate) fn is_odd_space(c: char) -> bool {
    (c.is_whitespace() && !c.is_ascii()) || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn odd_space(c: char) -> String {
    format!(
        "This is a non-breaking or invisible space (U+{:04X}), as a chat or a web page leaves them. \
         YAML needs ordinary spaces.",
        u32::from(c)
    )
}

pub(crate) fn control_character(c: char) -> String {
    let code = u32::from(c);
    let advice = match c {
        '\u{1b}' => "It starts a terminal's colour code: print the resource without colours.",
        '\0' => "If the file is UTF-16, save it as UTF-8.",
        _ => "Remove it.",
    };
    format!("YAML does not allow the control character U+{code:04X}. {advice}")
}

pub(crate) fn is_entry(line: &str) -> bool {
    line.contains(": ") || line.trim_ascii_end().ends_with(':')
}

fn whole_line((at, line): (usize, &str), message: &str) -> Fault {
    let start = at + line.len() - line.trim_start().len();
    FaultKind::Syntax.at(start..start + line.trim().len(), message)
}

/// libyaml's complaint in our words, at the place that needs the change.
pub(crate) fn parser_error(text: &str, error: &libyaml_safer::Error) -> Fault {
    let found = error.problem_mark().map_or(0, |mark| mark.index as usize);
    let begun = error
        .context_mark()
        .map_or(found, |mark| mark.index as usize);
    let at_end = found >= text.len();
    let (at, message) = match error.problem() {
        "mapping values are not allowed in this context" => (
            found,
            "A `: ` cannot stand here. Put the value in quotes, or check this line's indentation.",
        ),
        "did not find expected key" | "did not find expected '-' indicator" => (
            found,
            "This does not line up with the lines above. Check its indentation and its quotes.",
        ),
        "did not find expected <document start>" => (
            found,
            "This stands outside the document. Check its indentation, or put a `---` line before it.",
        ),
        "block sequence entries are not allowed in this context" => (
            found,
            "A list item must start on a line of its own. If the `-` is text, put it in quotes.",
        ),
        "could not find expected ':'" => (
            begun,
            "This line is not `key: value`: it lacks a colon and a space.",
        ),
        "found unexpected end of stream" => (begun, "This quote is never closed."),
        "did not find expected ',' or ']'" if at_end => (begun, "This `[` is never closed."),
        "did not find expected ',' or '}'" if at_end => (begun, "This `{` is never closed."),
        "did not find expected ',' or ']'" => (found, "A `,` or a `]` is missing before this."),
        "did not find expected ',' or '}'" => (found, "A `,` or a `}` is missing before this."),
        "did not find expected node content" if at_end => (
            text.trim_end().len(),
            "The text ends before its brackets are closed.",
        ),
        "did not find expected node content" => (found, "A value is missing before this."),
        "found unknown escape character" => (
            found,
            "In double quotes, this is not a valid escape. Write a backslash as `\\\\`.",
        ),
        "found character that cannot start any token"
            if text.as_bytes().get(found) != Some(&b'\t') =>
        {
            (
                found,
                "A value cannot start with this character. Put it in quotes.",
            )
        }
        "found character that cannot start any token" => {
            (found, "YAML allows only spaces here, not a tab.")
        }
        problem if problem.contains("tab character") => (found, TAB),
        problem => {
            let message = format!("This is not valid YAML: the parser {problem}.");
            return FaultKind::Syntax.at(found..found + 1, message);
        }
    };
    FaultKind::Syntax.at(at..at + 1, message)
}
