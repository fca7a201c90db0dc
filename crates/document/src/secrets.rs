//! Finds what looks secret before a workspace is shared.
//!
//! It reads lines and not YAML, so that it also sees comments, scripts and broken files.

use crate::Workspace;

/// Enough to make the point, however large the workspace.
const MAX_SECRETS: usize = 100;

/// How well-known kinds of token start, and how many more characters they have at least.
const TOKENS: [(&str, usize); 16] = [
    ("ghp_", 30),
    ("gho_", 30),
    ("ghs_", 30),
    ("ghu_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("sk-", 40),
    ("sk_live_", 20),
    ("hvs.", 20),
    ("dckr_pat_", 20),
    // A JSON Web Token, or any other JSON in base64, such as a registry's login.
    ("eyJ", 30),
];

/// `PRIVATE KEY` in base64, at each of the three offsets.
const PRIVATE_KEY: [&str; 3] = ["UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"];

/// How the names of secret fields end, without case and punctuation.
const SECRET_NAMES: [&str; 11] = [
    "password",
    "passwd",
    "passphrase",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "clientsecret",
    "clientkeydata",
    "authorization",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub file: String,
    /// Counts from 1.
    pub line: u32,
    /// A noun phrase, such as "A private key". It never holds the secret.
    pub what: &'static str,
}

impl Workspace {
    /// The lines that look secret, in any file.
    pub fn secrets(&self) -> Vec<Secret> {
        let found = self.files.keys().flat_map(|file| {
            let lines = secret_lines(&self.text(file), file.ends_with(".lua"));
            lines.into_iter().map(|(line, what)| Secret {
                file: file.clone(),
                line,
                what,
            })
        });
        found.take(MAX_SECRETS).collect()
    }
}

fn secret_lines(text: &str, is_code: bool) -> Vec<(u32, &'static str)> {
    let has_secret_kind = !is_code
        && text
            .lines()
            .flat_map(pairs)
            .any(|pair| pair.is("kind", "Secret"));
    // In a container's `env`, the line before names the value.
    let mut named = "";
    let mut look = |line| {
        let mut found = by_content(line);
        for pair in pairs(line) {
            let key = if pair.key == "value" { named } else { pair.key };
            named = if pair.key == "name" { pair.value } else { "" };
            if has_secret_kind && matches!(key, "data" | "stringData") {
                found = found.or(Some("A Secret's data"));
            } else if is_secret_name(key) && is_literal(pair.value) && (pair.quoted || !is_code) {
                found = found.or(Some("A password or key"));
            }
        }
        found
    };
    let lines = (1..).zip(text.lines());
    let found = lines.filter_map(|(number, line)| Some((number, look(line)?)));
    found.take(MAX_SECRETS).collect()
}

fn by_content(line: &str) -> Option<&'static str> {
    if line.contains("kubernetes.io/last-applied-configuration") {
        Some("A copy of the whole applied manifest")
    } else if line.contains("-BEGIN ") && line.contains("PRIVATE KEY")
        || PRIVATE_KEY.iter().any(|mark| line.contains(mark))
    {
        Some("A private key")
    } else if line.split(|c| !is_word(c)).any(is_token) {
        Some("A token")
    } else if line.split("://").skip(1).any(starts_with_login) {
        Some("A password in an address")
    } else {
        None
    }
}

fn is_token(word: &str) -> bool {
    let mut kinds = TOKENS.iter();
    kinds.any(|(start, more)| {
        word.strip_prefix(start)
            .is_some_and(|rest| rest.len() >= *more)
    })
}

fn starts_with_login(address: &str) -> bool {
    let host = address.split(['/', ' ', '"']).next().unwrap_or_default();
    let login = host
        .rsplit_once('@')
        .and_then(|(login, _)| login.split_once(':'));
    login.is_some_and(|(_, password)| is_literal(password))
}

fn is_secret_name(name: &str) -> bool {
    let letters = name.replace(['_', '-', '.'], "").to_ascii_lowercase();
    name.ends_with("_SECRET") || SECRET_NAMES.iter().any(|end| letters.ends_with(end))
}

/// Not a switch, a reference, a template or the name of a key that is kept elsewhere.
fn is_literal(value: &str) -> bool {
    let names_a_key = SECRET_NAMES.contains(&&*value.replace(['_', '-'], "").to_ascii_lowercase());
    !(names_a_key
        || matches!(value, "" | "true" | "false" | "null" | "~")
        || value.starts_with(['$', '{', '[', '<', '*', '#']))
}

/// `key: value` or `key=value`, each perhaps in quotes. The value ends at its first gap.
struct Pair<'a> {
    key: &'a str,
    value: &'a str,
    quoted: bool,
}

impl Pair<'_> {
    fn is(&self, key: &str, value: &str) -> bool {
        self.key == key && self.value == value
    }
}

fn pairs(line: &str) -> impl Iterator<Item = Pair<'_>> {
    const AROUND: [char; 5] = [' ', '\t', '"', '\'', '\\'];
    let parts = || line.split([':', '=']);
    parts().zip(parts().skip(1)).map(|(before, after)| {
        let mut keys = before.trim_end_matches(AROUND).rsplit(|c| !is_word(c));
        let mut values = after
            .trim_start_matches(AROUND)
            .split(|c| AROUND.contains(&c) || matches!(c, ',' | '}'));
        Pair {
            key: keys.next().unwrap_or_default(),
            value: values.next().unwrap_or_default(),
            quoted: after.trim_start().starts_with(['"', '\'']),
        }
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}
