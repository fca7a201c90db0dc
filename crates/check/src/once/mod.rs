//! What a resource that is not healthy is waiting for: the most natural change that makes it so.

mod cost;

use std::collections::HashSet;
use std::rc::Rc;

use healthpad_manifest::{Identity, Step};
use serde_json::{Value, json};

use crate::budget::{Budget, FULL_RUN, weight};
use crate::notes::{Shape, Test};
use crate::phrases::{SAME_AS, code};
use crate::probe::Stance;
use crate::search::changes::{self, Change};
use crate::search::edit::Edit;
use crate::search::fields::pattern;
use crate::search::walk::Walk;
use crate::search::wording::{Clause, anything_but, joined};
use crate::search::{Search, State, add_all};
use crate::vocabulary::{OBSERVED_GENERATION, condition_type, last_key, number, parent, path_of};
use crate::{Check, Input, Status};
use cost::Costs;

const MOST_STATES: usize = 1_000;
/// Once there is an answer, so many more states are tried for a better one.
const MORE_STATES: usize = 200;
const MOST_EFFORT: u64 = FULL_RUN / 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Once {
    /// "Healthy once the Ready condition is True."
    pub sentence: String,
    /// What the check then says, in its system's words.
    pub status: String,
    /// The resource to change, if several are judged together.
    pub subject: Option<Identity>,
    /// The change as a JSON Patch.
    pub patch: Vec<Value>,
}

impl Once {
    /// The check has run on the changed resource. Also gives the search's effort.
    pub fn of(check: &dyn Check, input: &Input, now: i64) -> (Option<Once>, u64) {
        let checks = [check];
        let budget = Budget::new(MOST_STATES, MOST_EFFORT);
        let mut search = Search::new(&checks, &[input], now, budget);
        let found = cheapest(&mut search, input).map(|state| trimmed(&mut search, state));
        let once = found.map(|state| Once::at(&search, &state));
        (once, search.budget.effort)
    }

    fn at(search: &Search, state: &State) -> Once {
        let given = &state.input.resource;
        let whole = changes::between(given, &state.resource);
        let costs = Costs::new(&search.fields, given, false);
        let mut parts = changes::parts(whole.clone());
        parts.retain(|part| !costs.is_filler(part));
        let clause = |part| {
            let mut clause = Clause::of(part, given);
            if let Some(predicate) = predicate(search, state, part, &costs) {
                clause.predicate = predicate;
            }
            clause
        };
        let clauses = parts.iter().map(|part| match costs.is_any_condition(part) {
            true => Clause::on(&parent(&part.path), "has a condition".into()),
            false => clause(part),
        });
        let mut clauses = joined(&Vec::from_iter(clauses));
        let subject = (!state.input.others.is_empty()).then(|| Identity::of(given));
        clauses.extend(subject.iter().map(|it| format!(", in {}", code(it))));
        let status = state.probes[0].conclusion.status.clone();
        Once {
            sentence: format!("{status} once {clauses}."),
            status,
            subject,
            patch: changes::in_order(&whole).map(operation).collect(),
        }
    }
}

fn is_ready(state: &State) -> bool {
    state.probes[0].conclusion.stance == Stance::Ready
}

/// States that led somewhere new are followed first, and the cheapest first among those.
fn cheapest<'a>(search: &mut Search<'a>, input: &'a Input) -> Option<Rc<State<'a>>> {
    let given = &input.resource;
    let mut state = Rc::new(
        search
            .run(input, given.clone())
            .filter(|it| !is_ready(it))?,
    );
    let is_suspended = state.probes[0].conclusion.meaning() == Status::Suspended;
    let (mut walk, mut marks, mut routes) = (Walk::new(), HashSet::new(), HashSet::new());
    let (mut best, mut lowest, mut last_run) = (None, u32::MAX, usize::MAX);
    loop {
        let is_news = add_all(&mut marks, state.marks()) | state.has_taught;
        if !is_ready(&state) && (routes.insert(state.route()) || is_news) {
            for edit in steps(search, &state) {
                if !search.budget.allows_run() {
                    return best;
                }
                let changed = edit.applied(&state.resource);
                search.budget.charge(weight(&changed));
                let cost = Costs::new(&search.fields, given, is_suspended).of(&changed);
                if let Some(cost) = cost.filter(|cost| cost.so_far < lowest) {
                    walk.offer(&state, edit, (!is_news, cost.so_far));
                }
            }
        }
        state = match walk.next(search) {
            Some((_, next)) if search.budget.runs <= last_run => next,
            _ => return best,
        };
        let costs = Costs::new(&search.fields, given, is_suspended);
        let cost = is_ready(&state)
            .then(|| costs.of(&state.resource))
            .flatten();
        if let Some(cost) = cost.filter(|cost| cost.as_answer < lowest) {
            (best, lowest) = (Some(state.clone()), cost.as_answer);
            last_run = last_run.min(search.budget.runs + MORE_STATES);
            walk.retain(|&(_, cost)| cost < lowest);
        }
    }
}

/// Of the fields read last first, since those decided.
fn steps(search: &mut Search, state: &State) -> Vec<Edit> {
    let paths = search.varied(state);
    let mut edits = Vec::new();
    for path in paths.iter().rev().filter(|path| cost::is_in_reach(path)) {
        edits.extend(search.fields.steps(state, path));
        let goal = cost::goal_of(path, &state.resource);
        let goal = goal.filter(|_| search.fields.shape(path) == Shape::Number);
        edits.extend(goal.map(|it| Edit::to(path, Some(it.clone()))));
    }
    // A system may hold a status against the generation before any check runs.
    let observed = path_of(&["status", OBSERVED_GENERATION]);
    if observed.find(&state.resource).is_some_and(Value::is_number) {
        let generation = state.resource["metadata"].get("generation");
        edits.extend(generation.map(|it| Edit::to(&observed, Some(it.clone()))));
    }
    edits
}

/// Without the changes that only led the way.
fn trimmed<'a>(search: &mut Search<'a>, mut state: Rc<State<'a>>) -> Rc<State<'a>> {
    let (input, given) = (state.input, &state.input.resource);
    let mut parts = changes::parts(changes::between(given, &state.resource));
    search.budget.extend(parts.len(), MOST_EFFORT / 4);
    for part in parts.clone().iter().rev() {
        let is_filler = Costs::new(&search.fields, given, false).is_filler(part);
        let others = parts
            .iter()
            .filter(|it| !it.path.0.starts_with(&part.path.0));
        let others: Vec<_> = others.cloned().collect();
        if !is_filler
            && !others.is_empty()
            && let Some(smaller) =
                search
                    .run(input, changes::applied(&others, given))
                    .filter(|it| {
                        is_ready(it)
                            && cost::is_paused(&it.resource) == cost::is_paused(&state.resource)
                    })
        {
            (state, parts) = (Rc::new(smaller), others);
        }
    }
    state
}

/// Where there is a better way to say it than by the new value.
fn predicate(search: &Search, state: &State, part: &Change, costs: &Costs) -> Option<String> {
    let (path, after) = (&part.path, part.after.as_ref()?);
    let shape = search.fields.shape(path);
    if condition_type(after).is_some() || matches!(shape, Shape::Flag | Shape::Map | Shape::List) {
        return None;
    }
    let related = search
        .fields
        .get(path)
        .into_iter()
        .flat_map(|it| &it.related);
    let mut related = related.filter_map(|other| Some((other, other.find(&state.resource)?)));
    if let Some(number) = number(after).filter(|_| last_key(path).ends_with("Generation")) {
        return Some(format!("reaches {number}"));
    } else if let Some((other, _)) = related
        .clone()
        .find(|(_, it)| *it == after && after.is_string())
    {
        return Some(format!("is {SAME_AS} {}", code(other)));
    } else if !costs.is_vague(part) {
        return None;
    }
    // Items may have moved since the resource was as given.
    let own = state
        .uses()
        .filter(|used| pattern(&used.path) == pattern(path));
    let mut excluded = Vec::new();
    for used in own {
        match &used.test {
            Test::Equals(value) if !excluded.contains(&value) => excluded.push(value),
            Test::Resembles(_) | Test::Length(_) => return None,
            _ => {}
        }
    }
    Some(match related.next() {
        Some((other, value)) if shape == Shape::Time && value.as_str() < after.as_str() => {
            format!("is later than {}", code(other))
        }
        Some(_) => return None,
        None if last_key(path).is_empty() && excluded.is_empty() => "has an item".into(),
        None if last_key(path).is_empty() => return None,
        None if excluded.is_empty() && part.before.is_some() => {
            anything_but(&[part.before.as_ref()?], part.before.as_ref())
        }
        None => anything_but(&excluded, part.before.as_ref()),
    })
}

fn operation(change: &Change) -> Value {
    let token = |step: &Step| match step {
        Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        Step::Index(index) => format!("/{index}"),
    };
    let path: String = change.path.0.iter().map(token).collect();
    match (&change.before, &change.after) {
        (_, None) => json!({ "op": "remove", "path": path }),
        (None, value) => json!({ "op": "add", "path": path, "value": value }),
        (_, value) => json!({ "op": "replace", "path": path, "value": value }),
    }
}
