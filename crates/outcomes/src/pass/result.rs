//! What Argo CD makes of each way in which the script can end.

use std::cell::RefCell;

use healthpad_check::Status;
use healthpad_lua::syntax::BinaryOp;

use super::flow::{Exit, Flow, Jump};
use super::state::{Key, Leaf, Place, State, Value};
use super::{Pass, Understood};
use crate::Refusal;
use crate::logic::{Atom, Choice, Condition, Constant, Kind, Term};

/// Kubernetes gives these a type.
const NEVER_BOOLEAN: &[&str] = &[
    "metadata",
    "spec",
    "status",
    "kind",
    "generation",
    "observedGeneration",
    "deletionTimestamp",
    "labels",
    "annotations",
    "conditions",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub status: Status,
    /// Where the status was chosen. None if the script runs off its end.
    pub line: Option<u32>,
    /// Whether the script returned no valid status, so that this one is Argo CD's.
    pub is_invalid: bool,
}

impl Exit {
    /// How many values it returns, at the end of a function.
    pub(super) fn results(&self) -> Understood<usize> {
        match self.jump {
            Jump::Return(count) => Ok(count),
            _ => Err(Refusal::at(self.line, "a `goto` jumps backwards")),
        }
    }
}

impl Pass<'_> {
    /// Also gives when a field is `false` that the endings take to be of another type.
    pub(super) fn endings(&mut self, flow: Flow) -> Understood<(Choice<Ending>, Condition)> {
        let mut cases = Vec::new();
        for exit in &flow.exits {
            self.line = exit.line;
            self.go_on()?;
            // Argo CD takes the last value.
            let last = exit.results()?.checked_sub(1);
            let result = last.map_or_else(Value::nil, |at| exit.state.get(&Place::Result(at)));
            let endings = result.flat_map(|leaf| self.ending(leaf, &exit.state));
            let under =
                |(when, ending): &(Condition, Ending)| (exit.when.and(when), ending.clone());
            cases.extend(endings.cases().iter().map(under));
        }
        cases.extend(
            flow.next
                .map(|_| (Condition::always(true), invalid(Status::Empty, None))),
        );
        let never_false = RefCell::new(Vec::new());
        let typed = |atom: &Atom| match atom {
            Atom::Truthy(term) if self.is_never_false(term) => {
                never_false.borrow_mut().push(is_ever_false(term));
                Some(Condition::of(Atom::Set(term.clone())))
            }
            _ => None,
        };
        let endings = Choice::of(
            cases
                .into_iter()
                .map(|(when, ending)| (when.map_deep(&typed), ending)),
        );
        Ok((endings, Condition::join(false, never_false.take())))
    }

    fn is_never_false(&self, term: &Term) -> bool {
        let path = term.path();
        let is_known = term
            .split()
            .1
            .last()
            .is_some_and(|name| NEVER_BOOLEAN.contains(name));
        (is_known || self.not_booleans.contains(&path)) && !self.booleans.contains(&path)
    }

    fn ending(&mut self, result: &Leaf, state: &State) -> Choice<Ending> {
        let line = Some(self.line);
        let table = match result {
            Leaf::Table(table) => *table,
            Leaf::Term(term, _) if term.as_constant() == Some(&Constant::Nil) => {
                return Choice::only(invalid(Status::Empty, line));
            }
            Leaf::Term(term, _) if term.is_part() => {
                return self
                    .not_understood(self.refusal("the script returns a part of the resource"));
            }
            Leaf::Term(..) => {
                return self.not_understood(self.refusal("the script returns what is not a table"));
            }
            _ => return self.not_understood(result.why(self.line)),
        };
        let is_status =
            |key: &Key| matches!(key, Key::Name(name) if name.eq_ignore_ascii_case("status"));
        let status = state.fields(table).filter(|(key, _)| is_status(key)).last();
        let status = status.map_or_else(
            || state.get(&Place::Field(table, Key::Other)),
            |(_, value)| value.clone(),
        );
        status.flat_map(|leaf| match leaf {
            Leaf::Term(term, own) if term.as_constant() == Some(&Constant::Nil) => {
                let others = state.fields(table).filter(|(key, _)| !is_status(key));
                let is_set = |(_, value)| self.compare(BinaryOp::NotEqual, value, &Value::nil());
                let has_fields = Condition::join(false, others.map(is_set));
                let [unknown, empty] = [Status::Unknown, Status::Empty]
                    .map(|status| Choice::only(invalid(status, own.or(line))));
                Choice::either(&has_fields, &unknown, &empty)
            }
            Leaf::Term(term, own) => {
                let line = own.or(line);
                let named = Status::VALID.map(|status| {
                    let ending = Ending {
                        status,
                        line,
                        is_invalid: false,
                    };
                    (Condition::equal(term, &Term::text(status.as_str())), ending)
                });
                let is_text = term.as_constant().is_none() || term.as_text().is_some();
                let otherwise = invalid(
                    if is_text {
                        Status::Unknown
                    } else {
                        Status::Empty
                    },
                    line,
                );
                Choice::of(
                    named
                        .into_iter()
                        .chain([(Condition::always(true), otherwise)]),
                )
            }
            _ => self.not_understood(leaf.why(self.line)),
        })
    }

    /// Endings that no table will take, unless they cannot come up.
    fn not_understood(&mut self, why: Refusal) -> Choice<Ending> {
        let [a, b] =
            [Status::Unknown, Status::Empty].map(|status| Choice::only(invalid(status, None)));
        Choice::either(&self.unknown(why), &a, &b)
    }
}

/// For any item of the lists that it is in.
fn is_ever_false(field: &Term) -> Condition {
    let mut test = Condition::equal(field, &Term::constant(Constant::Bool(false)));
    let mut start = field.split().0;
    while let Kind::Item(list, _) = &**start {
        test = Condition::exists(start, test);
        start = list.split().0;
    }
    test
}

fn invalid(status: Status, line: Option<u32>) -> Ending {
    Ending {
        status,
        line,
        is_invalid: true,
    }
}
