//! The conventions of Kubernetes statuses, and what their words usually mean.

use healthpad_manifest::{Path, Step};
use serde_json::Value;

/// Condition types that sum up a resource, the most telling first.
pub const SUMMARY_CONDITIONS: [&str; 8] = [
    "Ready",
    "Available",
    "Healthy",
    "Succeeded",
    "Complete",
    "Completed",
    "Programmed",
    "Established",
];

/// Fields of `status` that name a state in one word.
pub const PHASE_FIELDS: [&str; 4] = ["phase", "state", "health", "status"];

pub const CONDITION_STATUSES: [&str; 3] = ["True", "False", "Unknown"];
pub const OBSERVED_GENERATION: &str = "observedGeneration";

/// What a phase, a reason or a condition type tells of its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Done,
    UnderWay,
    Paused,
    Failed,
}

const FAILED: &str = "abort aborted backoff broken crash crashed crashing degraded denied err \
    error errored errors exceeded expired fail failed failing failure fatal fault forbidden \
    invalid lost missing red refused rejected stalled terminal timeout unhealthy unreachable";
const PAUSED: &str = "disabled hibernated paused stopped suspended";
const UNDER_WAY: &str = "new progress queued scheduled yellow";
const DONE: &str = "accepted active applied available bound complete completed compliant \
    connected deployed done established exists finished green healthy installed live ok online \
    operational programmed provisioned ready reconciled running succeeded success successful \
    synced valid";
/// They end as a verb under way does, but name a thing.
const NOUNS: &str = "binding mapping nothing running setting string warning";

/// None where the words leave it open, as in `NotReady`.
pub fn meaning(name: &str) -> Option<Meaning> {
    let words = words(name);
    let has = |list| words.iter().any(|word| among(word, list));
    let is_ongoing = |word: &String| word.len() > 4 && word.ends_with("ing") && !among(word, NOUNS);
    if has("no non not") {
        None
    } else if has(FAILED) {
        Some(Meaning::Failed)
    } else if has(PAUSED) {
        Some(Meaning::Paused)
    } else if has(UNDER_WAY)
        || words
            .first()
            .into_iter()
            .chain(words.last())
            .any(is_ongoing)
    {
        Some(Meaning::UnderWay)
    } else {
        has(DONE).then_some(Meaning::Done)
    }
}

/// Whether a name tells of something that has to end before its resource is ready.
pub fn is_trouble(name: &str) -> bool {
    let denies = |word: &String| {
        let rest = word.strip_prefix("un");
        matches!(word.as_str(), "no" | "non" | "not")
            || rest.is_some_and(|rest| meaning(rest) == Some(Meaning::Done))
    };
    meaning(name).is_some_and(|meaning| meaning != Meaning::Done)
        || is_pause(name)
        || words(name).iter().any(denies)
}

/// Whether a name tells of holding a resource still, as `suspend` and `Paused` do.
pub fn is_pause(name: &str) -> bool {
    const STEMS: [&str; 7] = [
        "disabl", "frozen", "halt", "hibernat", "paus", "stop", "suspen",
    ];
    let has_stem = |word: &String| STEMS.iter().any(|stem| word.starts_with(stem));
    words(name).iter().any(has_stem)
}

/// Whether a number of this name counts things, so that zero is a normal value.
pub fn is_counter(name: &str) -> bool {
    const OTHER_NUMBERS: &str = "at code epoch generation id phase port revision state status time \
        timestamp version";
    let last = words(name).pop().unwrap_or_default();
    !among(&last, OTHER_NUMBERS)
}

/// Whether a word is in a list that has spaces between its own.
pub fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `APIServerNot_ready` is `api server not ready`.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(200).collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_ascii_lowercase();
        let leads_lower = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_lower || leads_lower) {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_ascii_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// The `type` of a condition. None for any other value.
pub fn condition_type(value: &Value) -> Option<&str> {
    value["type"]
        .as_str()
        .filter(|_| !value["status"].is_null())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A whole number, also one in a text.
pub fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

/// The path of these field names.
pub fn path_of(keys: &[&str]) -> Path {
    Path(keys.iter().map(|&key| Step::Key(key.into())).collect())
}

/// The name of the field that a path ends in. Empty for a list item.
pub fn last_key(path: &Path) -> &str {
    match path.0.last() {
        Some(Step::Key(key)) => key,
        _ => "",
    }
}

pub fn parent(path: &Path) -> Path {
    Path(path.0[..path.0.len().saturating_sub(1)].to_vec())
}

/// Whether `path` is this field of the resource's top, or lies below it.
pub fn is_within(path: &Path, section: &str) -> bool {
    matches!(path.0.first(), Some(Step::Key(key)) if key == section)
}

pub fn is_set_by_api_server(path: &Path) -> bool {
    const METADATA: [&str; 6] = [
        "name",
        "namespace",
        "generation",
        "uid",
        "resourceVersion",
        "creationTimestamp",
    ];
    match path.0.as_slice() {
        [Step::Key(key)] => ["apiVersion", "kind", "metadata", "spec"].contains(&key.as_str()),
        [_, Step::Key(key)] => is_within(path, "metadata") && METADATA.contains(&key.as_str()),
        _ => false,
    }
}

/// Whether a path is that of a list of conditions, going by its name.
pub fn is_conditions(path: &Path) -> bool {
    let name = last_key(path);
    name == "conditions" || name.ends_with("Conditions") && !is_pause(name)
}

/// Whether a path is that of this field of a condition.
pub fn is_of_condition(path: &Path, key: &str) -> bool {
    match path.0.as_slice() {
        [list @ .., Step::Index(_), Step::Key(last)] if last == key => {
            is_conditions(&Path(list.to_vec()))
        }
        _ => false,
    }
}

pub fn is_generation(path: &Path) -> bool {
    path.0.len() == 2 && is_within(path, "metadata") && last_key(path) == "generation"
}
