//! How far a change is from what a controller would write next. One plain step costs [`NATURAL`].

use healthpad_manifest::Path;
use serde_json::Value;

use crate::notes::{Shape, Test};
use crate::search::changes::{self, Change};
use crate::search::fields::Fields;
use crate::search::values::placeholder;
use crate::vocabulary::{
    Meaning, OBSERVED_GENERATION, condition_type, is_of_condition, is_pause, is_trouble, is_within,
    last_key, meaning, number, parent, words,
};

const NATURAL: u32 = 10;
/// Nothing tells whether it is a step forward.
const OPEN: u32 = 14;
const ODD: u32 = 30;
/// A step away from being ready, going by the words.
const BACKWARD: u32 = 90;
/// It takes away what the check saw, and mends nothing.
const HIDING: u32 = 120;
/// More are no answer that anyone would read.
const MOST_CHANGES: usize = 12;

pub struct Costs<'a> {
    fields: &'a Fields<'a>,
    given: &'a Value,
    is_suspended: bool,
}

pub struct Cost {
    pub so_far: u32,
    /// A value that stands for any other may yet become one that the check names.
    pub as_answer: u32,
}

/// Whether a field, or one below it, may ever be changed.
pub fn is_in_reach(path: &Path) -> bool {
    let is_mark = path.0.len() == 3 && is_within(path, "metadata");
    is_within(path, "status") || is_within(path, "spec") && path.0.len() > 1 || is_mark
}

/// The number that a count is heading for: a desired one beside it, or else the spec's replicas.
pub fn goal_of<'a>(path: &Path, resource: &'a Value) -> Option<&'a Value> {
    let mut beside = parent(path)
        .find(resource)
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let desired = beside.find(|(key, value)| is_goal(key) && value.is_number());
    resource["spec"]
        .get("replicas")
        .or(desired.map(|(_, value)| value))
}

fn is_goal(key: &str) -> bool {
    let is_one = |word: &String| ["desired", "expected", "target", "total"].contains(&&**word);
    words(key).iter().any(is_one)
}

/// Whether the user has switched a pause on.
pub fn is_paused(resource: &Value) -> bool {
    let mut spec = resource["spec"].as_object().into_iter().flatten();
    spec.any(|(key, value)| is_pause(key) && value == true)
}

impl<'a> Costs<'a> {
    pub fn new(fields: &'a Fields<'a>, given: &'a Value, is_suspended: bool) -> Self {
        Costs {
            fields,
            given,
            is_suspended,
        }
    }

    /// None for a state that no one would name.
    pub fn of(&self, state: &Value) -> Option<Cost> {
        let mut parts = changes::parts(changes::between(self.given, state));
        parts.retain(|part| !self.is_filler(part));
        let so_far = parts.iter().map(|part| self.of_part(part, state));
        let so_far = so_far.sum::<Option<u32>>()?;
        let is_vague = |part: &&Change| self.is_any_condition(part) || self.is_vague(part);
        let vague = parts.iter().filter(is_vague).count() as u32;
        // No controller reports progress while it is paused.
        let stays_paused = u32::from(self.is_suspended && is_paused(state));
        (1..=MOST_CHANGES).contains(&parts.len()).then_some(Cost {
            so_far,
            as_answer: so_far + vague * (NATURAL + 2) + stays_paused * BACKWARD,
        })
    }

    /// The reason or message that a new condition comes with.
    pub fn is_filler(&self, part: &Change) -> bool {
        let stem = placeholder(&Path(part.path.0[part.path.0.len() - 1..].into()));
        let text = part.after.as_ref().and_then(Value::as_str);
        part.condition.is_some()
            && matches!(last_key(&part.path), "reason" | "message")
            && text.is_some_and(|text| text.starts_with(&stem))
    }

    /// A new condition of a type that the check does not name.
    pub fn is_any_condition(&self, part: &Change) -> bool {
        let name = part.after.as_ref().and_then(condition_type);
        name.is_some_and(|name| name.starts_with("OtherType"))
    }

    /// Whether the new value only stands for any that the check does not name.
    pub fn is_vague(&self, part: &Change) -> bool {
        let Some(after) = &part.after else {
            return false;
        };
        let is_named = |test: &Test| match test {
            Test::Equals(value) => value == after || number(after).is_some(),
            Test::Resembles(text) => after == text,
            Test::Near(_) | Test::Computed => true,
            _ => false,
        };
        let is_related = self.fields.get(&part.path).is_some_and(|field| {
            let mut related = field.related.iter();
            related.any(|other| after.is_number() || other.find(self.given) == Some(after))
        });
        let is_counted = after.is_number() && part.before.is_some();
        (after.is_string() || after.is_number())
            && !(is_related || is_counted || self.fields.tests(&part.path).iter().any(is_named))
            && !self.fields.allowed(&part.path).contains(after)
    }

    fn of_part(&self, part: &Change, state: &Value) -> Option<u32> {
        let (path, key) = (&part.path, last_key(&part.path));
        if !is_within(path, "status") {
            return self.of_resuming(part);
        }
        let holder = parent(path).find(self.given).and_then(condition_type);
        let Some(after) = &part.after else {
            return self.of_removal(part);
        };
        if let Some(name) = condition_type(after) {
            // A placeholder for a type must not keep the search from the status that goes with it.
            let cost = match self.is_any_condition(part) {
                true => NATURAL,
                false => of_condition(name, &after["status"])?,
            };
            return Some(cost + 2 + if is_trouble(name) { ODD } else { 0 });
        }
        let cost = match after {
            _ if is_of_condition(path, "type") => return None,
            _ if key == "status" && holder.is_some() => of_condition(holder?, after)?,
            _ if matches!(self.fields.shape(path), Shape::Number | Shape::Numeral) => {
                self.of_number(part, number(after)?, state)?
            }
            Value::Bool(truth) => of_truth(key, *truth),
            Value::Array(_) | Value::Object(_) if part.before.is_some() => self.of_removal(part)?,
            Value::String(text) if text.is_empty() => self.of_removal(part)? + 1,
            Value::String(text) => self.of_text(part, text)?,
            // What is empty is a step towards what it will hold.
            _ => NATURAL - 1,
        };
        Some(cost + u32::from(part.before.is_none()))
    }

    fn has_status(&self) -> bool {
        (self.given["status"].as_object()).is_some_and(|status| status.len() > 1)
    }

    /// Outside the status, only a pause is ended.
    fn of_resuming(&self, part: &Change) -> Option<u32> {
        let before = part.before.as_ref().filter(|it| !it.is_object())?;
        let is_cause = is_pause(last_key(&part.path)) || before.as_str().is_some_and(is_pause);
        let cost = match &part.after {
            Some(Value::Bool(false)) if is_cause => NATURAL - 1,
            Some(Value::Number(number)) if number.as_i64()? < 0 => return None,
            Some(_) if self.is_vague(part) => OPEN + 1,
            Some(_) => NATURAL + 1,
            None => OPEN,
        };
        match is_cause {
            true => Some(cost),
            false => self.is_suspended.then_some(cost + ODD),
        }
    }

    fn of_removal(&self, part: &Change) -> Option<u32> {
        let (path, before) = (&part.path, part.before.as_ref());
        let holder = parent(path);
        let name = match before.and_then(condition_type) {
            Some(name) if is_trouble(name) => return Some(ODD),
            Some(name) => name,
            None if last_key(path).is_empty() => last_key(&holder),
            None => last_key(path),
        };
        let is_essential = path.0.len() == 1
            || ["conditions", OBSERVED_GENERATION].contains(&last_key(path))
            || is_goal(name) && before.is_some_and(Value::is_number)
            || self.fields.is_always_set(path);
        match is_trouble(name) {
            _ if is_essential => None,
            true if last_key(path).is_empty() => Some(OPEN),
            true => Some(NATURAL + 2),
            false if meaning(name) == Some(Meaning::Done) => None,
            // The less that goes, the better.
            false => Some(HIDING + 10u32.saturating_sub(path.0.len() as u32)),
        }
    }

    fn of_number(&self, part: &Change, after: i64, state: &Value) -> Option<u32> {
        let key = last_key(&part.path);
        let before = part.before.as_ref().and_then(number).unwrap_or(0);
        let generation = number(&self.given["metadata"]["generation"]);
        if key == OBSERVED_GENERATION && generation.is_some() || after < 0 {
            return (Some(after) == generation).then_some(NATURAL);
        }
        let related = self
            .fields
            .get(&part.path)
            .into_iter()
            .flat_map(|it| &it.related);
        let related: Vec<_> = related.filter_map(|it| number(it.find(state)?)).collect();
        let wanted = goal_of(&part.path, self.given).and_then(number);
        Some(match () {
            () if after < before && is_goal(key) => return None,
            () if is_trouble(key) && after == 0 => NATURAL,
            () if is_trouble(key) => ODD,
            () if Some(after) == wanted => NATURAL,
            () if after < before => BACKWARD,
            () if is_goal(key) && part.before.is_some() => ODD,
            () if wanted.is_some_and(|wanted| after > wanted) && key.ends_with("eplicas") => ODD,
            () if related.contains(&after) && after > 0 => NATURAL + 1,
            () => OPEN + u32::from(after == 0),
        })
    }

    fn of_text(&self, part: &Change, text: &str) -> Option<u32> {
        let key = last_key(&part.path);
        let related = self
            .fields
            .get(&part.path)
            .into_iter()
            .flat_map(|it| &it.related);
        let is_copy = related
            .into_iter()
            .any(|it| it.find(self.given).is_some_and(|it| it == text));
        let starts = |list: &str| list.split(' ').any(|word| key.starts_with(word));
        let is_time = self.fields.shape(&part.path) == Shape::Time;
        Some(match meaning(text) {
            // A pod that is always restarted never ends.
            _ if text == "Succeeded" && self.given["spec"]["restartPolicy"] == "Always" => {
                return None;
            }
            _ if is_time && part.before.as_ref().and_then(Value::as_str) > Some(text) => {
                return None;
            }
            _ if key == "message" && part.before.is_some() => BACKWARD,
            // It names no cause, and a controller that has left the field out will hardly add it.
            _ if text == "Healthy" && part.before.is_none() && self.has_status() => BACKWARD,
            _ if is_copy && starts("desired latest new next proposed target update") => ODD,
            _ if is_copy && starts("current") => NATURAL + 1,
            _ if is_copy || self.is_vague(part) => NATURAL,
            Some(Meaning::Done) => NATURAL,
            Some(Meaning::UnderWay) => ODD,
            _ if is_trouble(text) => BACKWARD,
            _ => OPEN,
        })
    }
}

fn of_condition(name: &str, status: &Value) -> Option<u32> {
    let truth = match status.as_str().map(str::to_lowercase).as_deref() {
        Some("true") => true,
        Some("false") => false,
        Some("unknown") => return None,
        Some(other) if meaning(other) == Some(Meaning::Done) => return Some(NATURAL),
        Some(_) => return Some(ODD),
        None => status.as_bool()?,
    };
    Some(of_truth(name, truth))
}

fn of_truth(name: &str, truth: bool) -> u32 {
    match (meaning(name), is_trouble(name), truth) {
        (_, true, false) | (Some(Meaning::Done), false, true) => NATURAL,
        // A Deployment's `Progressing` stays true when it is done.
        (Some(Meaning::UnderWay), _, true) => ODD,
        (_, true, true) | (Some(Meaning::Done), false, false) => BACKWARD,
        (_, false, true) => NATURAL + 1,
        (_, false, false) => OPEN,
    }
}
