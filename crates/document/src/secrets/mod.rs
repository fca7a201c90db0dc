//! Finds what looks secret before a workspace is shared.
//!
//! `parsed` walks whatever reads as YAML or JSON, and leaves the rest of a text to `loose`: comments,
//! scripts and broken files. Both know a secret by its `names`, or by its `shapes`.

mod loose;
mod names;
mod parsed;
mod shapes;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Bound;

use healthpad_manifest::Lines;

use crate::Workspace;

/// Stands in for a value of which it only matters that it is not empty.
pub const REDACTED: &str = "redacted";

/// Enough to make the point, however large the workspace.
pub const MAX_SECRETS: usize = 100;
/// A shorter text turns up by chance.
const SHORTEST_COPY: usize = 6;

const PASSWORD: &str = "A password or key";
const SECRET_DATA: &str = "A Secret's data";
const APPLIED: &str = "A copy of the whole applied manifest";
const COPY: &str = "A value that was secret elsewhere";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    /// A noun phrase, such as "A private key". It never holds the secret.
    pub what: &'static str,
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in `{}` at line {}", self.what, self.file, self.line)
    }
}

/// A secret in one text.
struct Finding {
    offset: usize,
    /// How far below `offset` it is, in a block of text that starts there.
    lines_below: u32,
    what: &'static str,
    /// Empty if it is known by its shape, wherever it stands.
    value: String,
}

impl Finding {
    fn new(offset: usize, what: &'static str, value: &str) -> Finding {
        Finding {
            offset,
            lines_below: 0,
            what,
            value: value.into(),
        }
    }

    fn line(&self, lines: &Lines) -> u32 {
        lines.number(self.offset) + self.lines_below
    }
}

impl Workspace {
    /// The lines that look secret, in any file.
    pub fn secrets(&self) -> Vec<Secret> {
        self.secrets_knowing(&BTreeSet::new())
    }

    /// The same, and the lines that hold one of some [`secret_values`](Self::secret_values).
    pub fn secrets_knowing(&self, known: &BTreeSet<String>) -> Vec<Secret> {
        let is_long = |value: &&str| value.len() >= SHORTEST_COPY;
        let known = known.iter().map(String::as_str).filter(is_long).collect();
        let found = self.files.keys().flat_map(|file| {
            let (text, findings) = self.scan(file);
            let lines = Lines::of(&text);
            let findings = findings.into_iter().chain(copies(&text, &known));
            let mut found: Vec<_> = findings.map(|it| (it.line(&lines), it.what)).collect();
            found.sort_by_key(|(line, _)| *line);
            found.dedup_by_key(|(line, _)| *line);
            found.into_iter().map(|(line, what)| Secret {
                file: file.clone(),
                line,
                what,
            })
        });
        // Nearly every resource has such a copy, and those would hide the one password.
        let (mut secrets, mut copies) = (Vec::new(), Vec::new());
        for secret in found {
            match secret.what {
                APPLIED if copies.len() == MAX_SECRETS => {}
                APPLIED => copies.push(secret),
                _ if secrets.len() == MAX_SECRETS => break,
                _ => secrets.push(secret),
            }
        }
        secrets
            .into_iter()
            .chain(copies)
            .take(MAX_SECRETS)
            .collect()
    }

    /// The values that look secret only because of what stands around them.
    pub fn secret_values(&self) -> BTreeSet<String> {
        let findings = self.files.keys().flat_map(|file| self.scan(file).1);
        let values = findings.map(|finding| finding.value);
        values.filter(|value| !value.is_empty()).collect()
    }

    fn scan(&self, file: &str) -> (String, Vec<Finding>) {
        // Without its zeros, UTF-16 can be searched too.
        let text = self.text(file).replace('\0', "");
        let findings = match file.ends_with(".lua") {
            true => loose::scan(&text, true),
            false => parsed::scan(&text, 0),
        };
        (text, findings)
    }
}

fn copies(text: &str, known: &BTreeSet<&str>) -> impl Iterator<Item = Finding> {
    let starts = text.char_indices().take_while(|_| !known.is_empty());
    starts.filter_map(move |(offset, _)| {
        let rest = &text[offset..];
        let mut up_to_rest = known.range::<str, _>((Bound::Unbounded, Bound::Included(rest)));
        let is_copy = rest.starts_with(up_to_rest.next_back()?);
        is_copy.then(|| Finding::new(offset, COPY, ""))
    })
}
