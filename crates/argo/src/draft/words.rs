//! What the names of fields and the words in them suggest.

use healthpad_check::vocabulary::{Meaning, among, meaning, words};

use super::field::Field;

const FAILED: &str = "blocked canceled cancelled conflict conflicted failures fallback faulted \
    misconfigured noncompliant revoked timed unauthorized unrecoverable unsuccessful unsupported \
    violation violations";
/// Each of these often mends by itself.
const PASSING: &str = "backoff lost missing retry retrying unreachable";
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

/// Whether it says that waiting will not help.
pub fn is_final_failure(name: &str) -> bool {
    sense(name) == Some(Meaning::Failed) && !has(name, PASSING)
}

/// How the same controller would say that it failed: `ApplyFailed` for `ApplySucceeded`.
pub fn opposite(name: &str) -> Option<String> {
    const PAIRS: [(&str, &str); 12] = [
        ("Creating", "CreateFailed"),
        ("Updating", "UpdateFailed"),
        ("Upgrading", "UpgradeFailed"),
        ("Succeeded", "Failed"),
        ("Successful", "Failed"),
        ("Success", "Error"),
        ("Accepted", "Rejected"),
        ("Approved", "Denied"),
        ("Healthy", "Unhealthy"),
        ("Valid", "Invalid"),
        ("Compliant", "NonCompliant"),
        ("Green", "Red"),
    ];
    PAIRS.into_iter().find_map(|(good, bad)| {
        let is_swappable = name.contains(good) && has(name, &good.to_lowercase());
        match name.eq_ignore_ascii_case(good) {
            true => Some(spelt_like(name, bad)),
            false => is_swappable.then(|| name.replacen(good, bad, 1)),
        }
    })
}

/// A word in the letter case of another, and with its prefix if that is one such as `STATE_`.
pub fn spelt_like(model: &str, word: &str) -> String {
    if let Some((prefix, rest)) = model.split_once('_').filter(|it| is_phase(it.0)) {
        return format!("{prefix}_{}", spelt_like(rest, word));
    }
    match (model == model.to_lowercase(), model == model.to_uppercase()) {
        (true, false) => word.to_lowercase(),
        (false, true) => word.to_uppercase(),
        _ => word.into(),
    }
}

/// Whether a field of this name says in a word how things stand.
pub fn is_phase(key: &str) -> bool {
    (ends_in(key, "health phase result stage state status") || among(key, "compliant ready"))
        && !has(key, "desired next old previous target")
}

/// Whether it holds a text for people.
pub fn is_prose(key: &str) -> bool {
    ends_in(
        key,
        "description detail details err error errors log message messages msg output summary text",
    )
}

/// Whether its value is a name, a time or an address, which differ from one resource to the next.
pub fn is_particular(field: &Field) -> bool {
    const PARTICULAR: &str = "address arn at checksum cluster commit date digest endpoint group \
        hash host hostname id image ip key kind name namespace node owner path pod port ref \
        revision secret selector sha since time timestamp token uid uri url uuid version";
    ends_in(field.name(), PARTICULAR)
}

/// A name without the words that say whose view it is: `revision` for `currentRevision`.
pub fn stem(key: &str) -> String {
    const VIEWS: &str = "actual applied attempted current desired expected last observed stable \
        target update updated";
    let mut words = words(key);
    words.retain(|word| !among(word, VIEWS));
    words.concat()
}

/// For a counter of things that are well, what it counts: `replicas` for `readyReplicas`.
pub fn counted_by(key: &str) -> Option<String> {
    const WELL: &str = "available healthy ready updated";
    let mut words = words(key);
    words.retain(|word| !among(word, WELL) && !among(word, "current number"));
    (has(key, WELL) && !has(key, "desired expected max min non not")).then(|| words.concat())
}
