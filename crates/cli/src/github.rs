//! The workflow commands with which GitHub Actions marks lines of a pull request.

use crate::render::{harmless, plain};

/// `level` is `error`, `warning` or `notice`.
pub fn annotation(level: &str, title: &str, file: &str, line: Option<u32>, text: &str) -> String {
    let file = property(file.trim_start_matches("./"));
    let line = line.map(|line| format!(",line={line}"));
    let (line, title) = (line.unwrap_or_default(), property(title));
    let message = data(plain(text).trim_end());
    format!("::{level} file={file}{line},title={title}::{message}")
}

fn data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
