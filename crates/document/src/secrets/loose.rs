//! Secrets in a text of any kind, whose structure is not known.

use super::names::{is_secret, is_secret_argument, is_word, tail};
use super::{APPLIED, Finding, PASSWORD, SECRET_DATA, shapes};

/// Only the start of a longer value is looked at.
const LONGEST_VALUE: usize = 200;
const QUOTES: [char; 2] = ['"', '\''];
const AROUND: [char; 5] = [' ', '\t', '"', '\'', '\\'];

pub fn scan(text: &str, is_lua: bool) -> Vec<Finding> {
    let mut found = Vec::new();
    if !text.contains(char::is_alphanumeric) {
        return found;
    }
    let is_lua = is_lua || text.contains("obj.") && text.contains("return");
    let mut pairs = Vec::new();
    let mut lines = with_offsets(text, &['\n', '\r']).peekable();
    while let Some((offset, line)) = lines.next() {
        found.extend(shapes::secret_in(line).map(|what| Finding::new(offset, what, "")));
        let next = lines.peek().map_or("", |(_, next)| next);
        pairs.extend(pairs_of(line, offset, next, is_lua));
    }
    let has_secret_kind = pairs
        .iter()
        .any(|pair| (pair.key, pair.value) == ("kind", "Secret"));
    for (at, pair) in pairs.iter().enumerate() {
        // In a container's `env`, the name stands before or after the value.
        let before = at.checked_sub(1).filter(|_| !pair.starts_item);
        let after = pairs.get(at + 1).filter(|next| !next.starts_item);
        let mut beside = before.map(|at| &pairs[at]).into_iter().chain(after);
        let is_label = |other: &Pair| other.key == "name" && is_secret(other.value, pair.value);
        let what = match pair.key {
            "data" | "stringData" if has_secret_kind && !is_lua => SECRET_DATA,
            "last-applied-configuration" if !pair.before.contains("f:") => APPLIED,
            "value" if beside.any(is_label) => PASSWORD,
            key if is_secret(key, pair.value) => PASSWORD,
            _ => continue,
        };
        found.push(Finding::new(pair.offset, what, pair.value));
    }
    let gaps = [' ', '\t', '\n', '\r', '"', '\'', '\\', ',', '[', ']'];
    let words = || with_offsets(text, &gaps).filter(|(_, word)| *word != "-");
    for ((_, flag), (offset, word)) in words().zip(words().skip(1)) {
        if is_secret_argument(flag, word) {
            found.push(Finding::new(offset, PASSWORD, word));
        }
    }
    found
}

/// The pieces between some ASCII characters, without the empty ones.
fn with_offsets<'a>(text: &'a str, gaps: &[char]) -> impl Iterator<Item = (usize, &'a str)> {
    let pieces = text.split(gaps).scan(0, |next, piece| {
        let offset = std::mem::replace(next, *next + piece.len() + 1);
        Some((offset, piece))
    });
    pieces.filter(|(_, piece)| !piece.is_empty())
}

/// `key: value`, `key=value`, `key == "value"` or `<key>value`.
struct Pair<'a> {
    offset: usize,
    /// What leads up to the key on its line.
    before: &'a str,
    starts_item: bool,
    key: &'a str,
    /// Empty if what follows is code or prose.
    value: &'a str,
}

fn pairs_of<'a>(
    line: &'a str,
    offset: usize,
    next_line: &'a str,
    is_lua: bool,
) -> impl Iterator<Item = Pair<'a>> {
    let code_end = is_lua.then(|| line.find("--").unwrap_or(line.len()));
    let signs = line.match_indices([':', '=', '>']);
    signs.filter_map(move |(at, sign)| {
        let (left, right) = (tail(&line[..at]), head(&line[at + 1..]));
        let compares = left.ends_with(['~', '!']) || right.starts_with('=');
        let named = left.trim_end_matches(|c| AROUND.contains(&c) || "]~!".contains(c));
        let lead = named.trim_end_matches(is_word);
        let (key, before) = (&named[lead.len()..], lead.trim_end_matches(AROUND));
        let is_tag = lead.ends_with('<') && !right.starts_with(' ');
        if key.is_empty() || sign == ">" && !is_tag {
            return None;
        }
        let is_continued = sign == ":" && right.trim_matches([' ', '|', '>', '-', '+']).is_empty();
        let right = match is_continued && !next_line.contains(':') {
            true => head(next_line),
            false => right,
        };
        let written = right.trim_start_matches([' ', '\t', '\\', '=']);
        let value = quoted(written).unwrap_or_else(|| {
            let (word, rest) = first_word(written);
            let is_spaced = right.starts_with(' ');
            let is_code = code_end.is_some_and(|end| at < end)
                && (word.contains(['.', '(', '[']) || is_spaced == (sign == "="));
            let is_prose = sign == ":"
                && before.ends_with(char::is_alphabetic)
                && word.chars().all(char::is_alphabetic)
                && rest.trim_start().starts_with(char::is_alphabetic);
            let is_value = word.contains(char::is_alphanumeric)
                && !word.starts_with(['{', '[', '<'])
                && !word.starts_with("obj.");
            match is_value && !(compares || is_code || is_prose) {
                true => word,
                false => "",
            }
        });
        Some(Pair {
            offset: offset + at,
            starts_item: before.ends_with(['-', '{']),
            before,
            key,
            value,
        })
    })
}

/// Empty if the quote rather closes a string, as in `"no token: " .. name`.
fn quoted(text: &str) -> Option<&str> {
    let inside = match text.strip_prefix("[[") {
        Some(rest) => rest.split("]]").next()?,
        None => text.strip_prefix(QUOTES)?.split(&text[..1]).next()?,
    };
    let closes = inside.starts_with([' ', ',', ')']) || inside.starts_with("..");
    Some(if closes {
        ""
    } else {
        inside.trim_end_matches('\\')
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let is_end = |&(at, c): &(usize, char)| AROUND.contains(&c) || at > 0 && ",;&}<".contains(c);
    let text = text.strip_prefix("Bearer ").unwrap_or(text);
    let end = text.char_indices().find(is_end);
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_VALUE)]
}
