//! Secrets that are known by the name of their field, flag or variable.
//!
//! Names are compared without case and punctuation.

use super::REDACTED;

/// Only the end of a longer name is looked at.
const LONGEST_NAME: usize = 100;

/// How the names of secrets end.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "password", "passwords", "passwd", "passphrase", "pass", "pwd", "pw", "token", "secret",
    "credential", "credentials", "authorization", "masterauth", "apikeys", "keybase", "salt", "psk",
];
/// What comes before `key` in such a name.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "access", "account", "admin", "aes", "api", "app", "auth", "cipher", "client", "cookie",
    "crypto", "decryption", "deploy", "encrypt", "encryption", "fernet", "hmac", "integration",
    "jwt", "licence", "license", "master", "private", "root", "secret", "service", "session",
    "shared", "signing", "ssh", "subscription", "tls", "unseal", "webhook", "write",
];
/// What may follow either.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "b64", "base64", "data", "default", "hash", "plain", "string", "text", "value", "0", "1", "2",
    "3", "4", "5", "6", "7", "8", "9",
];
/// What comes before `secret` in the name of a field that refers to a Secret.
#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "ca", "cert", "certificate", "credential", "credentials", "existing", "external", "pull", "tls",
];
/// Anywhere in a name, these make a value secret that looks generated.
#[rustfmt::skip]
const HINTS: &[&str] = &[
    "password", "secret", "token", "credential", "apikey",
];
/// Unless the name ends like this.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "arn", "checksum", "file", "format", "id", "image", "name", "namespace", "path", "pattern",
    "publickey", "ref", "refkey", "type", "url", "version",
];
#[rustfmt::skip]
const NO_VALUES: &[&str] = &[
    "0", "1", "~", "%s", "true", "false", "yes", "no", "on", "off", "nil", "null", "none", "n/a",
    "enabled", "disabled", "optional", "required",
];

pub fn is_secret(name: &str, value: &str) -> bool {
    let name = tail(name);
    let letters = squashed(name);
    let mut stem = &letters[..];
    while let Some(shorter) = without_ending(stem, FILLERS) {
        stem = shorter;
    }
    let is_described = ends_in(stem, DESCRIPTIONS);
    let is_named = match (stem.strip_suffix("key"), stem.strip_suffix("secret")) {
        // `secretKey: password` tells where in a Secret to look.
        (Some(_), _) if matches!(value, "password" | "token") => false,
        (Some(kind), _) => ends_in(kind, KEYS) || name.ends_with("_KEY") && !is_described,
        (_, Some(kind)) => !(ends_in(kind, REFERENCES) && is_object_name(value)),
        _ => ends_in(stem, ENDINGS) && !stem.ends_with("bypass") && name != "PWD" || name == "sig",
    };
    let is_hinted = || {
        HINTS.iter().any(|hint| stem.contains(hint))
            || ends_in(stem, &["key", "keys", "auth"]) && value.len() >= 16
    };
    (is_named || !is_described && is_hinted() && looks_generated(value)) && is_literal(value)
}

/// Whether one argument of a command makes the next one a secret.
pub fn is_secret_argument(flag: &str, next: &str) -> bool {
    let is_flag = flag.starts_with('-') && flag.chars().all(is_word);
    let is_login = |(_, password): (&str, &str)| {
        is_literal(password) && password.contains(char::is_alphabetic)
    };
    match flag {
        _ if next.starts_with("--") => false,
        "-u" | "--user" => next.split_once(':').is_some_and(is_login),
        "Bearer" | "Basic" => next.len() >= 12 && looks_generated(next) && is_literal(next),
        // As they stand in redis.conf.
        "requirepass" | "masterauth" => is_literal(next),
        _ => is_flag && is_secret(flag, next),
    }
}

/// Not a switch, a blank, a path, a reference or a template.
pub fn is_literal(value: &str) -> bool {
    let value = value.trim();
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let mut words = NO_VALUES.iter().chain([&REDACTED]);
    let is_template = ["{{", "${", "$("].iter().any(|it| value.starts_with(it));
    let is_path = value.starts_with('/')
        && value[1..].contains('/')
        && value
            .chars()
            .all(|c| c == '/' || is_word(c) && !c.is_uppercase());
    !(words.any(|word| value.eq_ignore_ascii_case(word))
        || value.chars().all(|c| c == '*')
        || is_path
        || is_template && !value.contains(":-")
        || value.starts_with('<') && value.ends_with('>')
        || value.strip_prefix('$').is_some_and(is_variable))
}

/// What follows the `$` of a shell's `$DB_PASSWORD`, or of Argo CD's `$dex.github.clientSecret`.
fn is_variable(name: &str) -> bool {
    let is_plain = name.chars().all(|c| is_word(c) || c == ':');
    let has_digit = name.contains(|c: char| c.is_ascii_digit());
    match name.contains(char::is_lowercase) {
        true => is_plain && !has_digit && name.contains(['.', ':']),
        false => is_plain && (!has_digit || name.contains('_')),
    }
}

/// Letters and digits in one word, which is no name, address, time or duration.
fn looks_generated(value: &str) -> bool {
    let has = |test: fn(char) -> bool| value.contains(test);
    let is_mixed = has(char::is_lowercase) && has(char::is_uppercase);
    value.len() >= 6
        && has(|c| c.is_ascii_digit())
        && has(|c| c.is_alphabetic() && !"hms".contains(c))
        && !has(|c| c.is_whitespace() || c == ':')
        && (is_mixed || !has(|c| "-_./".contains(c)))
}

/// Whether Kubernetes would take it for the name of an object.
pub fn is_object_name(value: &str) -> bool {
    let mut characters = value.chars();
    characters.all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
}

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

pub fn tail(name: &str) -> &str {
    &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..]
}

fn squashed(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|c| c.to_ascii_lowercase()).collect()
}

fn ends_in(name: &str, endings: &[&str]) -> bool {
    without_ending(name, endings).is_some()
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|end| name.strip_suffix(end))
}
