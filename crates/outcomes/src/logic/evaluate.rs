//! Whether a condition holds of a resource, which is how a table is checked against its script.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value;

use super::implication::contains;
use super::{Atom, Condition, Constant, End, Kind, Shape, Term};

/// The items that may be looked at for one resource.
const MAX_ITEMS: usize = 1_000_000;

pub struct Evaluation<'a> {
    resource: &'a Value,
    /// Where each open loop is.
    items: Vec<(Term, &'a Value)>,
    looked_at: usize,
}

impl<'a> Evaluation<'a> {
    pub fn on(resource: &'a Value) -> Self {
        Evaluation {
            resource,
            items: Vec::new(),
            looked_at: 0,
        }
    }

    /// Whether it gave up, so that its answers mean nothing.
    pub fn is_spent(&self) -> bool {
        self.looked_at > MAX_ITEMS
    }

    pub fn holds(&mut self, condition: &Condition) -> bool {
        match &**condition {
            Shape::Is(atom, holds) => self.atom(atom) == *holds,
            Shape::All(parts) => parts.iter().all(|part| self.holds(part)),
            Shape::Any(parts) => parts.iter().any(|part| self.holds(part)),
        }
    }

    fn atom(&mut self, atom: &Atom) -> bool {
        match atom {
            Atom::Set(term) => !self.value(term).is_null(),
            Atom::Truthy(term) => !matches!(*self.value(term), Value::Null | Value::Bool(false)),
            Atom::Filled(term) => length(&self.value(term)) > 0,
            Atom::Equal(a, b) => match (&*self.value(a), &*self.value(b)) {
                (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
                // Lua compares tables by identity.
                (a, b) => a == b && !a.is_object() && !a.is_array(),
            },
            Atom::Below(a, b) => self.order(a, b).is_some_and(Ordering::is_lt),
            Atom::AtMost(a, b) => self.order(a, b).is_some_and(Ordering::is_le),
            Atom::Contains(term, part, ends) => self
                .value(term)
                .as_str()
                .is_some_and(|text| contains(text, part, *ends)),
            Atom::Found(found) => {
                let mut first = None;
                self.each(&found.item, found.end, &mut |this| {
                    let is_wanted = this.holds(&found.wanted);
                    first = (is_wanted || this.holds(&found.rivals)).then_some(is_wanted);
                    first.is_none()
                });
                first == Some(true)
            }
            Atom::Unknown(..) => false,
        }
    }

    /// Goes on while `visit` says so.
    fn each(&mut self, item: &Term, end: End, visit: &mut dyn FnMut(&mut Self) -> bool) {
        let Cow::Borrowed(list) = self.value(item.list()) else {
            return;
        };
        let mut values = items(list);
        self.looked_at += values.len();
        if end == End::Last {
            values.reverse();
        }
        for value in values {
            self.items.push((item.clone(), value));
            let goes_on = !self.is_spent() && visit(self);
            self.items.pop();
            if !goes_on {
                break;
            }
        }
    }

    fn order(&mut self, a: &Term, b: &Term) -> Option<Ordering> {
        match (&*self.value(a), &*self.value(b)) {
            (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
            (a, b) => a.as_f64()?.partial_cmp(&b.as_f64()?),
        }
    }

    fn value(&mut self, term: &Term) -> Cow<'a, Value> {
        Cow::Owned(match &**term {
            Kind::Resource => return Cow::Borrowed(self.resource),
            Kind::Field(parent, name) => match self.value(parent) {
                Cow::Borrowed(parent) => return Cow::Borrowed(&parent[&**name]),
                Cow::Owned(_) => Value::Null,
            },
            Kind::Item(..) | Kind::Picked(..) => {
                let open = self.items.iter().rfind(|(item, _)| item == term);
                return open.map_or(Cow::Owned(Value::Null), |(_, value)| Cow::Borrowed(value));
            }
            Kind::Constant(Constant::Nil) => Value::Null,
            Kind::Constant(Constant::Bool(value)) => Value::from(*value),
            Kind::Constant(Constant::Number(_)) => term.as_number().into(),
            Kind::Constant(Constant::Text(text)) => Value::from(&**text),
            Kind::Or(field, default) => {
                let own = self.value(field);
                return if own.is_null() || *own == false {
                    self.value(default)
                } else {
                    own
                };
            }
            Kind::Arithmetic(operator, a, b) => {
                let both = number(&self.value(a)).zip(number(&self.value(b)));
                both.map(|(a, b)| operator.apply(a, b).clamp(f64::MIN, f64::MAX))
                    .into()
            }
            Kind::Length(list) => length(&self.value(list)).into(),
            Kind::Total(item, test, amount) => {
                let mut total = 0.0;
                self.each(item, End::First, &mut |this| {
                    if this.holds(test) {
                        total += number(&this.value(amount)).unwrap_or_default();
                    }
                    true
                });
                total.into()
            }
            Kind::Number(term) => number(&self.value(term)).into(),
            Kind::Lowered(term) => self.value(term).as_str().map(str::to_lowercase).into(),
            Kind::Type(term) => match *self.value(term) {
                Value::Null => Value::Null,
                Value::Bool(_) => "boolean".into(),
                Value::Number(_) => "number".into(),
                Value::String(_) => "string".into(),
                _ => "table".into(),
            },
        })
    }
}

/// A script sees no nulls.
fn items(list: &Value) -> Vec<&Value> {
    let values = list.as_object().into_iter().flat_map(|map| map.values());
    let all = list.as_array().into_iter().flatten().chain(values);
    all.filter(|item| !item.is_null()).collect()
}

fn length(value: &Value) -> usize {
    value.as_str().map_or_else(|| items(value).len(), str::len)
}

fn number(value: &Value) -> Option<f64> {
    let written = || {
        let text = value.as_str()?.trim();
        // gopher-lua reads an exponent only after a point.
        let is_decimal = text.contains('.') || text.parse::<i64>().is_ok();
        text.parse().ok().filter(|_| is_decimal)
    };
    value.as_f64().or_else(written)
}
