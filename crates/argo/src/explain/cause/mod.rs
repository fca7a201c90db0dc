//! Why a script gave its status: the few facts of the resource that a person would name.
//!
//! A value has grounds of two sorts. `course` finds the tests that led to it, and `missed` those that
//! kept another value from taking its place. `value` says what each such test rests on, which for a
//! flag or a `count` is again a course. Every ground has a [`Weight`], by which `select` keeps the best.

mod count;
mod course;
mod missed;
mod rivals;
mod select;
mod value;

use std::collections::HashSet;
use std::rc::Rc;

use healthpad_check::vocabulary::{last_key, parent};
use healthpad_lua::Returned;
use healthpad_lua::syntax::{ExprKind, Node, UnaryOp};
use healthpad_lua::trace::{Evaluation, Fact, Followed, Id, Replay, Seen};
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use crate::analysis::expr::{comparison, literal_type};

/// The sentence is made on every key, so the work for one is bounded.
const MOST_STEPS: usize = 2_000;
const MOST_SEARCHES: usize = 40;
const DEEPEST: usize = 60;

#[derive(Clone, Debug)]
pub struct Cause {
    /// Where the status was chosen.
    pub chosen: Fact,
    /// Whether that is the script's `return`, as the status itself cannot be traced.
    pub is_exit: bool,
    /// Whether the status is what many tests have left, of which the reasons are only examples.
    pub is_by_default: bool,
    /// The weightiest first.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// A field is absent if its value is nil, and merely present if that is a table.
    Is(Rc<Path>, Seen),
    /// A list or a map has as much in it as it has.
    Length(Rc<Path>),
    /// A list, and a field of its items that is the same in all.
    Every(Path, Path, Seen),
    /// A list of conditions has none of this type.
    Lacks(Path, Rc<str>),
    /// An expression that cannot be traced to the resource, as it is written.
    Named(String, Seen),
    /// A `pcall` has failed.
    Caught,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It goes without saying, as that a map is there whose fields are tested next.
    Trivial,
    /// It is named only for want of anything better, as that some sign of trouble is absent.
    Aside,
    /// A field is there, or is not.
    Presence,
    Content,
}

type Grounds = Vec<(Weight, Reason)>;

struct Inquiry<'r, 't> {
    replay: &'r Replay<'t>,
    resource: &'r Value,
    /// The conditions of `if`s, and the subjects of loops, in the order of the run.
    decisions: Vec<Id>,
    /// The fields whose content some test looks at.
    looked_into: HashSet<&'r [Step]>,
    steps: usize,
    searches: usize,
    depth: usize,
    is_by_default: bool,
}

/// Where the status was chosen, or else the `return`.
pub fn place(followed: &Followed, returned: &Returned) -> Option<Fact> {
    let status = followed.field("status", returned);
    let chosen = status.map(|id| followed.replay.choice(id));
    Some(followed.replay.fact(chosen.or(followed.exit())?))
}

impl Cause {
    pub fn of(followed: &Followed, returned: &Returned, resource: &Value) -> Option<Cause> {
        let (status, exit) = (followed.field("status", returned), followed.exit());
        let mut inquiry = Inquiry::new(&followed.replay, resource);
        let grounds = inquiry.of_status(status.or(exit)?, exit);
        Some(Cause {
            chosen: place(followed, returned)?,
            is_exit: status.is_none(),
            is_by_default: inquiry.is_by_default,
            reasons: inquiry.select(grounds),
        })
    }
}

impl Reason {
    pub fn field(&self) -> Option<&Path> {
        match self {
            Reason::Is(path, _) | Reason::Length(path) => Some(path),
            _ => None,
        }
    }
}

/// The condition that has this field, and its type.
pub fn condition_of<'a>(field: &Path, resource: &'a Value) -> Option<(Path, &'a str)> {
    let [.., Step::Key(list), Step::Index(_), Step::Key(_)] = &field.0[..] else {
        return None;
    };
    (list.ends_with("conditions") || list.ends_with("Conditions")).then_some(())?;
    let item = parent(field);
    let name = item.find(resource)?["type"].as_str()?;
    Some((item, name))
}

fn best(grounds: &Grounds) -> Weight {
    let weights = grounds.iter().map(|(weight, _)| *weight);
    weights.max().unwrap_or(Weight::Trivial)
}

impl<'r, 't> Inquiry<'r, 't> {
    fn new(replay: &'r Replay<'t>, resource: &'r Value) -> Self {
        let (mut decisions, mut looked_into) = (Vec::new(), HashSet::new());
        for (id, Evaluation { at, field, .. }) in replay.evaluations.iter().enumerate() {
            decisions.extend(missed::is_decision(&replay.evaluations[id]).then_some(id));
            let Some(Path(steps)) = field.as_deref() else {
                continue;
            };
            let tested = match at.parent {
                Node::Expr(test) => match &test.kind {
                    ExprKind::Binary(op, ..) if op.is_comparison() => {
                        let literal = comparison(test).and_then(|it| literal_type(it.literal));
                        steps.len() + usize::from(literal != Some("nil"))
                    }
                    ExprKind::Unary(UnaryOp::Not | UnaryOp::Length, _) => steps.len(),
                    _ => 0,
                },
                _ if at.is_condition() => steps.len(),
                _ => 0,
            };
            for length in (0..tested).rev() {
                if !looked_into.insert(&steps[..length]) {
                    break;
                }
            }
        }
        Inquiry {
            replay,
            resource,
            decisions,
            looked_into,
            steps: 0,
            searches: 0,
            depth: 0,
            is_by_default: false,
        }
    }

    fn get(&self, id: Id) -> &'r Evaluation<'t> {
        &self.replay.evaluations[id]
    }

    fn lineage(&self, id: Id) -> Vec<Id> {
        self.replay.lineage(id).take(DEEPEST).collect()
    }

    /// The conditions whose outcome led here, the nearest first.
    fn guards(&self, id: Id) -> impl Iterator<Item = Id> + use<'r, 't> {
        let evaluations = &self.replay.evaluations;
        std::iter::successors(evaluations[id].guard, |&id| evaluations[id].guard)
    }

    /// The condition of the resource that a reason is about, and its type.
    fn condition(&self, reason: &Reason) -> Option<(Path, &'r str)> {
        condition_of(reason.field()?, self.resource)
    }

    fn is_type(&self, reason: &Reason) -> bool {
        let is_named_so = reason.field().is_some_and(|it| last_key(it) == "type");
        is_named_so && self.condition(reason).is_some()
    }
}
