//! What the names of fields and the words in them suggest.

pub use healthpad_check::senses::{ends_in, has, is_phase, is_sentence, sense, unprefixed};
use healthpad_check::vocabulary::{Meaning, among, words};

use super::field::Field;

/// Each of these often mends by itself.
const PASSING: &str = "backoff lost missing retry retrying unreachable";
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
