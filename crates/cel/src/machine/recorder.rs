//! Watches a run: always for likely mistakes, and on request for values and fields.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use healthpad_manifest::Span;

use super::Outcome;
use super::watcher::Watcher;
use crate::limits::{MAX_READS, MAX_TURNS};
use crate::syntax::{Expr, Kind};
use crate::value::{Key, Place, Value, shorten};

#[derive(Default)]
pub struct Recorder {
    pub(super) is_tracing: bool,
    /// The turn of each loop under way, outermost first.
    pub(super) turns: Vec<usize>,
    /// By node.
    pub values: BTreeMap<usize, Values>,
    pub reads: Vec<Access>,
    /// By node: the first thing noticed there.
    pub notices: BTreeMap<usize, (Span, Notice)>,
    pub watcher: Watcher,
    seen: BTreeSet<(usize, *const Place, Key)>,
}

pub struct Values {
    pub span: Span,
    pub count: u64,
    pub kept: Vec<(Vec<usize>, Result<Value, String>)>,
}

/// A look into the live object.
pub struct Access {
    pub span: Span,
    pub place: Place,
    pub value: Option<Value>,
}

/// Something that is no error, and is seldom meant.
pub enum Notice {
    AllOfNothing,
    NeverEqual(Value, Value),
}

impl Recorder {
    pub fn new(is_tracing: bool) -> Recorder {
        Recorder {
            is_tracing,
            ..Recorder::default()
        }
    }

    pub(super) fn value(&mut self, expr: &Expr, outcome: &Outcome) {
        if self.is_tracing {
            self.watcher.value(expr, outcome);
        }
        if !self.is_tracing || matches!(expr.kind, Kind::Literal(_)) {
            return;
        }
        let new = || Values {
            span: expr.span.clone(),
            count: 0,
            kept: Vec::new(),
        };
        let values = self.values.entry(expr.id).or_insert_with(new);
        values.count += 1;
        // The last turn is kept too, since that is the one that decides a search.
        let mut turns = match values.kept.len() {
            MAX_TURNS => values.kept.remove(MAX_TURNS - 1).0,
            _ => Vec::new(),
        };
        turns.clone_from(&self.turns);
        values.kept.push((
            turns,
            outcome
                .as_ref()
                .cloned()
                .map_err(|failure| shorten(&failure.message)),
        ));
    }

    pub(super) fn read(
        &mut self,
        expr: &Expr,
        container: &Value,
        key: &Value,
        found: Option<&Value>,
    ) {
        if self.is_tracing {
            self.watcher.read(expr, container, key);
        }
        if self.is_tracing
            && self.reads.len() < MAX_READS
            && let (Some(place), Some(key)) = (container.place(), Key::of(key))
            && self.seen.insert((expr.id, Rc::as_ptr(place), key.clone()))
        {
            self.reads.push(Access {
                span: expr.span.clone(),
                place: Place::Inside(place.clone(), key),
                value: found.cloned(),
            });
        }
    }

    pub(super) fn compared(&mut self, expr: &Expr, a: &Value, b: &Value) {
        let is_null = matches!(a, Value::Null) || matches!(b, Value::Null);
        if a.type_name() != b.type_name() && !is_null && !(a.is_number() && b.is_number()) {
            self.notice(expr, || Notice::NeverEqual(a.clone(), b.clone()));
        }
    }

    pub(super) fn notice(&mut self, expr: &Expr, notice: impl FnOnce() -> Notice) {
        self.notices
            .entry(expr.id)
            .or_insert_with(|| (expr.span.clone(), notice()));
    }
}
