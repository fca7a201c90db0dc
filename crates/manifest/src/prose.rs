//! The small parts of a sentence that every crate's messages share.

/// `1 item`, `2 items`, `2 fixes`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with(['s', 'x']) => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The same for the first `most` of them: `a, b and 4 more`.
pub fn some_of(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut first = Vec::from_iter(items.by_ref().take(most));
    let more = items.count();
    first.extend((more > 0).then(|| format!("{more} more")));
    listed(first)
}

/// The first `longest` characters, and `…` if there were more.
pub fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Text on one line that Markdown shows as it is, in a table too.
pub fn in_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // GitHub finds mentions and references after it has read the escapes.
            '@' | '#' => escaped.extend(['\\', c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '!' => {
                escaped.extend(['\\', c])
            }
            // It makes a link of whatever starts with `www.` or has `://`.
            '.' if escaped.ends_with("www") => escaped.extend(['\\', c]),
            '/' if escaped.ends_with(':') => escaped.extend(['\\', c]),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Code on one line, short enough to quote.
pub fn excerpt(code: &str) -> String {
    const LONGEST: usize = 70;
    let words: Vec<_> = code.split_whitespace().take(LONGEST).collect();
    shortened(&words.join(" "), LONGEST).replace('`', "'")
}

/// The same in backticks.
pub fn code(text: impl ToString) -> String {
    format!("`{}`", excerpt(&text.to_string()))
}
