//! Which fields hold a state, and what a word says of one. Drafts and recordings read them alike.

use crate::vocabulary::{Meaning, among, meaning, words};

const FAILED: &str = "blocked canceled cancelled conflict conflicted failures fallback faulted \
    misconfigured noncompliant revoked timed unauthorized unrecoverable unsuccessful unsupported \
    violation violations";
const NOT_DONE: &str = "down inactive incomplete init initial offline out outdated partial \
    requested submitted unavailable unbound unknown unready wait warning";
const PAUSED: &str = "hibernating hibernation pause sleeping suspend";
const DONE: &str = "admitted allowed approved configured created initialized issued launched \
    normal pass passed registered released resolved serving successfully synchronized up";

/// Whether one of the name's words is in a list.
pub fn has(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| among(word, list))
}

pub fn ends_in(name: &str, list: &str) -> bool {
    words(name).last().is_some_and(|word| among(word, list))
}

/// A name without the domain in front of it.
pub fn unprefixed(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// What a phase, a reason, a flag or a condition's type says. Unlike [`meaning`] it reads `NotReady`.
pub fn sense(name: &str) -> Option<Meaning> {
    let name = unprefixed(name);
    let words = words(name);
    if let Some(at) = words.iter().position(|word| among(word, "no non not")) {
        let denied = words.get(at + 1).map_or("", String::as_str);
        let rest = [&words[..at], words.get(at + 2..).unwrap_or_default()].concat();
        return Some(match plain_sense(denied) {
            Some(Meaning::Failed | Meaning::Paused) => Meaning::Done,
            _ if denied == "warnings" => Meaning::Done,
            _ if among(denied, "accepted compliant supported valid") => Meaning::Failed,
            _ if plain_sense(&rest.join(" ")) == Some(Meaning::Failed) => Meaning::Failed,
            _ => Meaning::UnderWay,
        });
    }
    match plain_sense(name) {
        // `ScalingActive`, `NewReplicaSetAvailable`
        Some(Meaning::UnderWay) if plain_sense(words.last()?) == Some(Meaning::Done) => {
            Some(Meaning::Done)
        }
        sense => sense,
    }
}

fn plain_sense(name: &str) -> Option<Meaning> {
    match meaning(name) {
        Some(Meaning::Failed) => Some(Meaning::Failed),
        _ if has(name, FAILED) => Some(Meaning::Failed),
        _ if has(name, PAUSED) => Some(Meaning::Paused),
        None | Some(Meaning::Done) if has(name, NOT_DONE) => Some(Meaning::UnderWay),
        Some(Meaning::UnderWay) if ends_in(name, "serving") => Some(Meaning::Done),
        None if has(name, DONE) => Some(Meaning::Done),
        None if name.eq_ignore_ascii_case("true") => Some(Meaning::Done),
        None if name.eq_ignore_ascii_case("false") => Some(Meaning::UnderWay),
        sense => sense,
    }
}

/// Whether a field of this name says in a word how things stand.
pub fn is_phase(key: &str) -> bool {
    (ends_in(key, "health phase result stage state status") || among(key, "compliant ready"))
        && !has(key, "desired next old previous target")
}

/// Whether a text is too much to be the name of a state.
pub fn is_sentence(text: &str) -> bool {
    text.len() > 48 || text.contains(['\n', ':', '/'])
}
