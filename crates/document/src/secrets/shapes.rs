//! Secrets that are known by their own looks.

use super::names::{is_literal, is_word};

/// How well-known kinds of token start, and how many more characters they have at least.
const TOKENS: &[(&str, usize)] = &[
    ("ghp_", 30),
    ("gho_", 30),
    ("ghr_", 30),
    ("ghs_", 30),
    ("ghu_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("glsa_", 30),
    ("xapp-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("AGE-SECRET-KEY-", 30),
    ("SG.", 40),
    ("sk-", 40),
    ("sk_live_", 20),
    ("rk_live_", 20),
    ("whsec_", 20),
    ("hf_", 30),
    ("hvs.", 20),
    ("npm_", 36),
    ("dckr_pat_", 20),
    // A JSON Web Token, or any other JSON in base64, such as a registry's login.
    ("eyJ", 30),
];

/// `PRIVATE KEY` in base64, at each of the three offsets.
const PRIVATE_KEY: [&str; 3] = ["UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW"];

/// Whoever knows the rest of such an address can post to it.
const WEBHOOKS: [&str; 4] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/",
];

/// bcrypt's and htpasswd's.
const HASHES: [&str; 4] = ["$2a$", "$2b$", "$2y$", "$apr1$"];

/// What a line holds, as a noun phrase.
pub fn secret_in(line: &str) -> Option<&'static str> {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| line.contains(mark));
    if line.contains("-BEGIN ") && line.contains("PRIVATE KEY") || has_any(&PRIVATE_KEY) {
        Some("A private key")
    } else if line.split(|c| !is_word(c)).any(is_token) {
        Some("A token")
    } else if has_login(line) {
        Some("A password in an address")
    } else if has_any(&WEBHOOKS) {
        Some("A webhook's address")
    } else if has_any(&HASHES) {
        Some("A password's hash")
    } else {
        None
    }
}

fn is_token(word: &str) -> bool {
    TOKENS.iter().any(|(start, more)| {
        word.strip_prefix(start)
            .is_some_and(|rest| rest.len() >= *more)
    })
}

/// `scheme://user:password@host`, or `user:password@tcp(host)` as Go's MySQL driver has it.
fn has_login(line: &str) -> bool {
    let in_urls = line.split("://").skip(1).filter_map(|address| {
        let host = address.split(['/', ' ', '"']).next()?;
        Some(host.rsplit_once('@')?.0)
    });
    let before_tcp = line.rsplit("@tcp(").skip(1);
    let mut logins = in_urls.chain(before_tcp.filter_map(|text| text.rsplit([' ', '/']).next()));
    logins.any(|login| login.split_once(':').is_some_and(|it| is_literal(it.1)))
}
