//! The lines that a finding's words name.

/// The message with each `line N` in another text's numbers. What it quotes in backticks stays.
pub fn renumbered(message: &str, number: impl Fn(u32) -> u32) -> String {
    let (mut text, mut is_quoted) = (String::new(), false);
    for word in message.split_inclusive([' ', '`']) {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_line = !is_quoted && (text.ends_with(" line ") || text.ends_with("Line "));
        match word[..word.len() - rest.len()].parse() {
            Ok(line) if is_line => text += &format!("{}{rest}", number(line)),
            _ => text += word,
        }
        is_quoted ^= word.ends_with('`');
    }
    text
}
