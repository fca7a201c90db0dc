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

/// The first `longest` characters, and `…` if there were more.
pub fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Code on one line, short enough to quote.
pub fn excerpt(code: &str) -> String {
    const LONGEST: usize = 70;
    let words: Vec<_> = code.split_whitespace().take(LONGEST).collect();
    shortened(&words.join(" "), LONGEST).replace('`', "'")
}
