//! Guessing what a mistyped word was meant to be.

/// A name that differs only by letter case or by a slip of the finger.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most_slips = (name.len() / 4).min(2);
    // Comparing takes time by the square of the length.
    let known = known.into_iter().filter(|_| name.len() <= 100);
    // Two letters more are another word, as in `available` and `unavailable`.
    known
        .filter(|known| *known != name && known.len().abs_diff(name.len()) <= 1)
        .map(|known| (slips(name, known), known))
        .filter(|(slips, _)| *slips <= most_slips)
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, known)| known)
}

/// How many letters must be added, dropped, changed or swapped to make one word the other.
pub fn slips(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase())
}

/// Whether a name starts with a long one in ASCII, give or take letter case, punctuation and a slip
/// or two.
pub fn starts_like(name: &str, start: &str) -> bool {
    let letters = |text: &str, most: usize| -> Vec<u8> {
        let letters = text.bytes().filter(u8::is_ascii_alphabetic).take(most);
        letters.map(|letter| letter.to_ascii_lowercase()).collect()
    };
    // Most names are told apart here, which is far quicker.
    if name.len() + 2 < start.len()
        || !name
            .bytes()
            .take(3)
            .any(|c| start.as_bytes()[..2].contains(&c.to_ascii_lowercase()))
    {
        return false;
    }
    let start = letters(start, usize::MAX);
    let name = letters(name, start.len());
    // Cutting the name makes two slips of a dropped letter.
    strsim::generic_levenshtein(&name, &start) <= start.len().saturating_sub(8) / 4
}
