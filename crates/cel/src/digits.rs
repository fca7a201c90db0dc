//! Runs of decimal digits, which many of Go's parsers start from.

/// One or more.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && has_only_digits(text)
}

/// None or more.
pub fn has_only_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits at the start, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
