//! Changes to a resource, in its own terms.

use healthpad_manifest::prose::listed;
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::changes::{self, Change};
use crate::phrases::{self, code, none_of, set_but, the_condition, value_code, word};
use crate::vocabulary::{condition_type, items, last_key, parent, words};

/// So many of the values that a field must not have are named.
const MOST_EXCLUDED: usize = 4;

/// What is said of one field, or of one condition.
pub struct Clause {
    /// The type of the condition that it is about.
    condition: Option<String>,
    /// What has that condition, such as `status` or one of its listeners.
    owner: Path,
    /// None for the condition itself.
    field: Option<String>,
    pub predicate: String,
}

impl Clause {
    pub fn on(path: &Path, predicate: String) -> Clause {
        Clause {
            condition: None,
            owner: Path::default(),
            field: Some(code(path)),
            predicate,
        }
    }

    /// `change` is one of the [`parts`](super::changes::parts) of a change to the `given` resource.
    pub fn of(change: &Change, given: &Value) -> Clause {
        let whole = change.after.as_ref().or(change.before.as_ref());
        if let Some(name) = whole.and_then(condition_type) {
            return Clause {
                condition: Some(name.into()),
                owner: parent(&parent(&change.path)),
                field: None,
                predicate: match &change.after {
                    Some(condition) => format!("is {}", word(&condition["status"])),
                    None => "is gone".into(),
                },
            };
        }
        let (key, holder) = (last_key(&change.path), parent(&change.path));
        let condition = holder.find(given).and_then(condition_type);
        let condition = change.condition.as_deref().or(condition).map(String::from);
        let is_status = condition.is_some() && key == "status" && change.after.is_some();
        let is_item = matches!(change.path.0.last(), Some(Step::Index(_)));
        let field = match (&condition, is_item && change.before.is_none()) {
            _ if is_status => None,
            (Some(_), _) => Some(code(key)),
            (None, true) => Some(code(&holder)),
            (None, false) => Some(code(&change.path)),
        };
        let predicate = match &change.after {
            None => "is gone".into(),
            Some(value) if is_status => format!("is {}", word(value)),
            Some(Value::Object(_) | Value::Array(_)) if is_item => {
                let is_first = holder.find(given).is_none_or(|list| items(list).is_empty());
                format!("has {} item", if is_first { "an" } else { "another" })
            }
            Some(value) if is_item && change.before.is_none() => {
                format!("holds {}", value_code(value))
            }
            Some(Value::Object(_) | Value::Array(_)) if change.before.is_none() => "is set".into(),
            Some(Value::Object(_) | Value::Array(_)) => "is empty".into(),
            Some(value) if value == "" => "is empty".into(),
            Some(value) => format!("is {}", phrases::value(value)),
        };
        Clause {
            condition,
            owner: parent(&parent(&holder)),
            field,
            predicate,
        }
    }
}

/// The clauses as one, which can follow "when" or "once".
pub fn joined(clauses: &[Clause]) -> String {
    let needs_owner = |it: &Clause| {
        let is_namesake =
            |other: &Clause| other.condition == it.condition && other.owner != it.owner;
        it.condition.is_some() && clauses.iter().any(is_namesake)
    };
    let is_alike = |a: &Clause, b: &Clause| {
        let is_together = a.owner == b.owner || !needs_owner(a) && !needs_owner(b);
        let are_conditions = a.field.is_none() && b.field.is_none() && is_together;
        let are_fields = a.condition.is_none() && b.condition.is_none();
        (are_conditions || are_fields)
            && a.predicate == b.predicate
            && a.predicate.starts_with("is ")
    };
    let mut last_condition = None;
    listed(clauses.chunk_by(is_alike).map(|alike| {
        let first = &alike[0];
        let condition = (&first.condition, &first.owner);
        let is_same = Some(condition) == last_condition;
        last_condition = (alike.len() == 1).then_some(condition);
        let mut names = Vec::new();
        for name in alike.iter().flat_map(|clause| &clause.condition) {
            let name = word(&name.as_str().into());
            names.extend((!names.contains(&name)).then_some(name));
        }
        let names = the_condition(&listed(names));
        let owner = needs_owner(first).then(|| format!(" in {}", code(&first.owner)));
        let owner = owner.unwrap_or_default();
        let subject = match (&first.condition, &first.field) {
            (None, _) => listed(alike.iter().flat_map(|clause| clause.field.clone())),
            (_, None) if alike.len() > 1 => format!("{names}s{owner}"),
            (_, None) => names + &owner,
            (_, Some(field)) if is_same => format!("its {field}"),
            (_, Some(field)) => format!("{names}'s {field}{owner}"),
        };
        match alike.len() {
            1 => format!("{subject} {}", first.predicate),
            _ => format!("{subject} are{}", &first.predicate["is".len()..]),
        }
    }))
}

/// How a resource differs from the one that it was derived from, as a clause that can follow "when".
pub fn change(given: &Value, derived: &Value) -> String {
    const MOST_CLAUSES: usize = 8;
    let mut parts = changes::parts(changes::between(given, derived));
    // Nearly every resource has one.
    let is_spec = |it: &Change| it.before.is_none() && it.path.0 == [Step::Key("spec".into())];
    if parts.len() > 1 {
        parts.retain(|part| !is_spec(part));
    }
    let is_new_item =
        |it: &Change| it.before.is_none() && matches!(it.path.0.last(), Some(Step::Index(_)));
    let runs = Vec::from_iter(parts.chunk_by(|a, b| {
        is_new_item(a) && is_new_item(b) && a.after == b.after && parent(&a.path) == parent(&b.path)
    }));
    let clause = |run: &&[Change]| {
        let (list, count) = (parent(&run[0].path), run.len());
        let mut clause = Clause::of(&run[0], given);
        match list.find(derived).map(items) {
            _ if count == 1 => {}
            Some(all) if clause.predicate.starts_with("has ") => {
                clause.predicate = format!("has {} items", all.len());
            }
            _ => clause.predicate += &format!(" {count} times"),
        }
        clause
    };
    let clauses: Vec<_> = runs.iter().take(MOST_CLAUSES).map(clause).collect();
    match runs.len() {
        0 => "the resource has only a name".into(),
        1..=MOST_CLAUSES => joined(&clauses),
        _ => joined(&clauses) + ", with further changes",
    }
}

/// The same as the name of a file, such as `ready-false`.
pub fn name(given: &Value, derived: &Value) -> String {
    const MOST_WORDS: usize = 6;
    let parts = changes::parts(changes::between(given, derived));
    let is_made_up = |text: &str| {
        ["Other", "Example", "example"]
            .iter()
            .any(|it| text.starts_with(it))
    };
    let phrase = |part: &Change| {
        let (key, holder) = (last_key(&part.path), parent(&part.path));
        let key = if key.is_empty() {
            last_key(&holder)
        } else {
            key
        };
        let Some(after) = &part.after else {
            return (true, format!("no {key}"));
        };
        match (condition_type(after), after) {
            (Some(name), _) if is_made_up(name) => (false, "other condition".into()),
            (Some(name), _) => (true, format!("{name} {}", after["status"])),
            (_, Value::String(text)) if text.is_empty() => (true, format!("empty {key}")),
            (_, Value::String(text)) if is_made_up(text) || text.ends_with(":00Z") => {
                (false, format!("with {key}"))
            }
            (_, Value::String(text)) if text.contains(char::is_alphabetic) => (true, text.clone()),
            (_, Value::Bool(true)) => (true, key.into()),
            (_, Value::Bool(false)) => (true, format!("not {key}")),
            (_, Value::Object(_)) if last_key(&part.path).is_empty() => {
                (false, format!("with {key}"))
            }
            (_, Value::Object(_)) if key == "spec" => (false, String::new()),
            (_, Value::Array(_) | Value::Object(_)) => (false, format!("empty {key}")),
            (_, number) => (true, format!("{key} {number}")),
        }
    };
    let mut phrases: Vec<_> = parts.iter().map(phrase).collect();
    // What the check names tells more than what was made up.
    if phrases.iter().any(|(tells, _)| *tells) {
        phrases.retain(|(tells, _)| *tells);
    }
    let mut name = Vec::new();
    for phrase in phrases.iter().rev().map(|(_, text)| words(text)) {
        if name.is_empty() || name.len() + phrase.len() <= MOST_WORDS {
            name.splice(..0, phrase.into_iter().take(MOST_WORDS));
        }
    }
    name.extend(name.is_empty().then(|| "just-created".into()));
    name.join("-")
}

/// For a field that may hold anything but the `excluded` values.
pub fn anything_but(excluded: &[&Value], before: Option<&Value>) -> String {
    let exclusion = none_of(&Vec::from_iter(
        excluded.iter().copied().map(phrases::value),
    ));
    match (excluded, before) {
        ([], None) => "is set".into(),
        ([only], _) if *only == "" => "is not empty".into(),
        ([only], Some(before)) if *only == before => {
            format!("is no longer {}", phrases::value(only))
        }
        ([_], _) => format!("is {}", set_but(&exclusion)),
        _ if (1..=MOST_EXCLUDED).contains(&excluded.len()) => format!("is {exclusion}"),
        _ => "has a value that the check does not name".into(),
    }
}
