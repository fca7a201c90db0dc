//! What one version of an object says of itself, by conventions that hold for any kind.

use healthpad_manifest::prose::{code, excerpt};
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::Stage;
use crate::senses::{self, is_phase, is_sentence, sense};
use crate::vocabulary::{
    Meaning, OBSERVED_GENERATION, PHASE_FIELDS, SUMMARY_CONDITIONS, condition_type, items, meaning,
    number, path_of,
};

/// Work that ends, unlike `Serving` or `Archiving`.
const WORK: &str = "creating deploying initializing installing issuing migrating pending progress \
    progressing provisioning reconciling resizing restarting rolling scaling starting updating \
    upgrading waiting";
/// A `Progressing` condition may stay true, and say with such a reason that it is done.
const RESULTS: &str = "available complete completed reconciled succeeded success successful";
const ENDS: &str = "complete completed finished succeeded";
const SWITCHES: [&str; 3] = ["paused", "suspend", "suspended"];
/// Each should reach the number of replicas that is wanted.
const COUNTERS: [&str; 3] = ["readyReplicas", "updatedReplicas", "availableReplicas"];

/// A stage, and the clause that says why. Empty where there is nothing to point at.
pub(super) type Sign = (Stage, String);

/// Counts that are short only make it unclear, since an update may be meant to stop halfway.
pub(super) fn read(object: &Value) -> Sign {
    let status = Signs::of(object);
    let sign = |stage, why: Option<String>| Some((stage, why?));
    let is_deleted = !object["metadata"]["deletionTimestamp"].is_null();
    sign(Stage::Deleted, is_deleted.then(String::new))
        .or_else(|| sign(Stage::Paused, status.pause(object)))
        .or_else(|| sign(Stage::OnTheWay, staleness(object)))
        .or_else(|| sign(Stage::Failed, status.failure()))
        .or_else(|| sign(Stage::OnTheWay, status.work()))
        .or_else(|| sign(Stage::Settled, has_finished(object).then(String::new)))
        .or_else(|| sign(Stage::Failed, status.bad_reason()))
        .or_else(|| sign(Stage::OnTheWay, status.lack()))
        .or_else(|| sign(Stage::Unclear, shortfall(object).or(status.doubt())))
        .or_else(|| sign(Stage::Settled, status.is_done(object).then(String::new)))
        .unwrap_or((Stage::Unclear, String::new()))
}

/// Says so if the status names an older spec than the object has.
pub(super) fn staleness(object: &Value) -> Option<String> {
    let (observed, latest) = generations(object)?;
    (observed < latest)
        .then(|| format!("its status is of generation {observed}, and its spec of {latest}"))
}

/// The one that the status is of, and the latest.
pub(super) fn generations(object: &Value) -> Option<(i64, i64)> {
    let of_summary = || {
        let summary = Signs::of(object).summary.into_iter();
        summary
            .filter_map(|(_, condition)| number(&condition[OBSERVED_GENERATION]))
            .min()
    };
    let observed = number(&object["status"][OBSERVED_GENERATION]).or_else(of_summary)?;
    Some((observed, number(&object["metadata"]["generation"])?))
}

/// The fields of an object that tell its stage, as far as they are numbers and single words.
pub fn evidence(object: &Value) -> Vec<Path> {
    let status = COUNTERS.iter().chain(&PHASE_FIELDS);
    let status = status.chain(&[OBSERVED_GENERATION, "ready", "replicas"]);
    let mut paths: Vec<_> = status.map(|name| path_of(&["status", name])).collect();
    let spec = SWITCHES.iter().chain(&["replicas"]);
    paths.extend(spec.map(|name| path_of(&["spec", name])));
    paths.push(path_of(&["metadata", "generation"]));
    paths.extend(Signs::of(object).others.into_iter().map(|(path, _)| path));
    for index in 0..items(&object["status"]["conditions"]).len() {
        let condition = path_of(&["status", "conditions"]).join(Step::Index(index));
        let fields = ["type", "status", "reason", OBSERVED_GENERATION];
        paths.extend(fields.map(|name| condition.join(Step::Key(name.into()))));
    }
    paths.retain(|path| path.find(object).is_some());
    paths
}

pub(super) fn has_finished(object: &Value) -> bool {
    let phase = object["status"]["phase"].as_str().unwrap_or_default();
    ENDS.split(' ').any(|end| phase.eq_ignore_ascii_case(end))
}

/// Whether any word in a status tells of a failure, wherever it stands.
pub(super) fn mentions_failure(value: &Value) -> bool {
    const NAMES: &str = "host id image kind name namespace path ref uri url";
    let is_filled = |value: &Value| match value {
        Value::Null => false,
        Value::Bool(truth) => *truth,
        Value::Number(count) => count.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
    };
    match value {
        Value::String(text) => says_failure(text),
        Value::Array(items) => items.iter().any(mentions_failure),
        // `Failed=False` denies one.
        _ if condition_type(value).is_some_and(says_failure) => is(value, "True"),
        Value::Object(fields) => fields.iter().any(|(key, value)| match says_failure(key) {
            true => is_filled(value),
            false => !senses::ends_in(key, NAMES) && mentions_failure(value),
        }),
        _ => false,
    }
}

/// The fields below `path` whose name says that they hold a state, and whose word tells which.
fn states<'a>(path: &Path, value: &'a Value) -> Vec<(Path, &'a str)> {
    const DEEPEST: usize = 4;
    let fields = value.as_object().filter(|_| path.0.len() < DEEPEST);
    let within = |(key, value): (&String, &'a Value)| {
        let path = path.join(Step::Key(key.clone()));
        match value.as_str() {
            Some(word) if is_phase(key) && !is_sentence(word) && sense(word).is_some() => {
                vec![(path, word)]
            }
            _ => states(&path, value),
        }
    };
    fields.into_iter().flatten().flat_map(within).collect()
}

/// With its type.
type Condition<'a> = (&'a str, &'a Value);

struct Signs<'a> {
    conditions: Vec<Condition<'a>>,
    /// Those that speak for the whole object.
    summary: Vec<Condition<'a>>,
    /// Each with the name of its field.
    phases: Vec<(&'a str, &'a str)>,
    ready: Option<bool>,
    /// States with a less usual name or place. As in a draft, they count for want of the signs above.
    others: Vec<(Path, &'a str)>,
}

impl<'a> Signs<'a> {
    fn of(object: &'a Value) -> Signs<'a> {
        let status = &object["status"];
        let of = |holder: &'a Value| {
            let all = items(&holder["conditions"]).iter();
            all.filter_map(|condition| Some((condition_type(condition)?, condition)))
        };
        let mut conditions: Vec<_> = of(status).collect();
        if conditions.is_empty() {
            let fields = status.as_object().into_iter().flat_map(|all| all.values());
            conditions.extend(fields.flat_map(items).flat_map(of));
        }
        let has = |name: &&str| conditions.iter().any(|(other, _)| other == name);
        let main = SUMMARY_CONDITIONS.into_iter().find(has);
        let speaks = |(name, _): &Condition| match main {
            Some(main) => *name == main,
            None => meaning(name) == Some(Meaning::Done),
        };
        let phase = |field| {
            let word = status[field].as_str();
            Some((field, word.or(status[field]["status"].as_str())?))
        };
        let mut signs = Signs {
            summary: conditions.iter().copied().filter(speaks).collect(),
            conditions,
            phases: PHASE_FIELDS.into_iter().filter_map(phase).collect(),
            ready: status["ready"].as_bool(),
            others: Vec::new(),
        };
        if signs.summary.is_empty() && signs.phases.is_empty() && signs.ready.is_none() {
            signs.others = states(&path_of(&["status"]), status);
        }
        signs
    }

    fn pause(&self, object: &Value) -> Option<String> {
        let mut switches = SWITCHES.into_iter();
        let switch = switches.find(|name| object["spec"][name] == true);
        let is_pause = |name: &str| matches!(name, "Paused" | "Suspended");
        (switch.map(|name| format!("`spec.{name}` is true")))
            .or_else(|| self.condition(|(name, it)| is_pause(name) && is(it, "True")))
            .or_else(|| self.phase(|word| meaning(word) == Some(Meaning::Paused)))
    }

    fn failure(&self) -> Option<String> {
        self.condition(|(name, it)| is_failure(name) && is(it, "True"))
            .or_else(|| self.phase(says_failure))
    }

    fn work(&self) -> Option<String> {
        let is_result = |word| ends_in(RESULTS, word) || meaning(word) == Some(Meaning::Done);
        let goes_on = |it: &'a Value| is(it, "True") && !is_result(reason(it));
        self.condition(|(name, it)| ends_in(WORK, name) && goes_on(it))
            .or_else(|| self.phase(|word| ends_in(WORK, word)))
    }

    fn bad_reason(&self) -> Option<String> {
        let work = self.conditions.iter().filter(|it| ends_in(WORK, it.0));
        let mut telling = self.summary.iter().chain(work);
        let found = telling.find(|(_, it)| is(it, "False") && is_failure(reason(it)))?;
        let reason = excerpt(reason(found.1));
        Some(format!("{}, with the reason `{reason}`", describe(found)))
    }

    fn lack(&self) -> Option<String> {
        let lacking = self.summary.iter().find(|(_, it)| !is(it, "True"));
        let is_unready = self.ready == Some(false);
        (lacking.map(describe)).or(is_unready.then(|| "`status.ready` is false".into()))
    }

    /// A lesser condition that should be true and is not, or a lesser state that is under way.
    fn doubt(&self) -> Option<String> {
        self.condition(|(name, it)| {
            let is_wanted = meaning(name) == Some(Meaning::Done);
            is_wanted && is(it, "False") && is_failure(reason(it))
        })
        .or_else(|| self.other(|word| sense(word) == Some(Meaning::UnderWay)))
    }

    fn is_done(&self, object: &Value) -> bool {
        let is_done = |word: &str| meaning(word) == Some(Meaning::Done);
        let is_counted = || wanted(object).is_some() && object["status"][COUNTERS[0]].is_number();
        !self.summary.is_empty()
            || self.ready == Some(true)
            || self.phase(is_done).is_some()
            || self.phases.is_empty() && is_counted()
    }

    fn condition(&self, fits: impl Fn(Condition<'a>) -> bool) -> Option<String> {
        self.conditions.iter().find(|it| fits(**it)).map(describe)
    }

    fn phase(&self, fits: impl Fn(&str) -> bool) -> Option<String> {
        let main = self.phases.iter().find(|(_, word)| fits(word));
        main.map(|(field, word)| format!("its {field} is `{}`", excerpt(word)))
            .or_else(|| self.other(fits))
    }

    fn other(&self, fits: impl Fn(&str) -> bool) -> Option<String> {
        let (path, word) = self.others.iter().find(|(_, word)| fits(word))?;
        Some(format!("{} is {}", code(path), code(word)))
    }
}

/// A count below the one that is wanted, or a `currentVersion` that is not the `desiredVersion`.
fn shortfall(object: &Value) -> Option<String> {
    let status = &object["status"];
    let count = |name: &str| {
        let (count, wanted) = (status[name].as_i64()?, wanted(object)?);
        (count < wanted).then(|| format!("`{name}` is {count} of {wanted}"))
    };
    let lag = |(name, current): (&String, &Value)| {
        let thing = name.strip_prefix("current")?;
        let goals = ["desired", "target", "update"].map(|word| format!("{word}{thing}"));
        let differs = |goal: &String| status.get(goal).is_some_and(|goal| goal != current);
        let goal = goals.into_iter().find(differs)?;
        Some(format!(
            "`{}` is not yet `{}`",
            excerpt(name),
            excerpt(&goal)
        ))
    };
    let short = COUNTERS.into_iter().find_map(count);
    short.or_else(|| status.as_object()?.iter().find_map(lag))
}

fn wanted(object: &Value) -> Option<i64> {
    let wanted = object["spec"]["replicas"].as_i64();
    wanted.or(object["status"]["replicas"].as_i64())
}

fn is(condition: &Value, wanted: &str) -> bool {
    state(condition).eq_ignore_ascii_case(wanted)
}

fn state(condition: &Value) -> &str {
    match &condition["status"] {
        Value::Bool(true) => "True",
        Value::Bool(false) => "False",
        other => other.as_str().unwrap_or_default(),
    }
}

fn reason(condition: &Value) -> &str {
    condition["reason"].as_str().unwrap_or_default()
}

fn describe((name, condition): &Condition) -> String {
    let (name, state) = (excerpt(name), excerpt(state(condition)));
    format!("its `{name}` condition is `{state}`")
}

fn is_failure(name: &str) -> bool {
    meaning(name) == Some(Meaning::Failed)
}

fn says_failure(text: &str) -> bool {
    sense(text) == Some(Meaning::Failed)
}

/// Whether the last word of a name is in a list, so that `Unavailable` does not end in `available`.
fn ends_in(list: &str, name: &str) -> bool {
    let is_shouted = !name.contains(|letter: char| letter.is_ascii_lowercase());
    let starts_word =
        |letter: char| !letter.is_ascii_alphabetic() || letter.is_ascii_uppercase() && !is_shouted;
    let (rest, last) = name.split_at(name.rfind(starts_word).unwrap_or(0));
    let last = last.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    !rest.ends_with("Not") && list.split(' ').any(|word| word.eq_ignore_ascii_case(last))
}
