//! Notes what a traced run does with each field, and which ways it takes.

use std::collections::HashMap;
use std::rc::Rc;

use healthpad_check::notes::{Made, Notes, Operand, Origin, Shape, Site, Test, Way};
use healthpad_manifest::{Path, Step};
use serde_json::Value as Json;

use super::Outcome;
use crate::Expression;
use crate::syntax::{Call, Expr, Kind, Loop, Macro, Operator};
use crate::value::{Key, Value};

/// Of a list or a map that a field's value is looked up in.
const MOST_ITEMS: usize = 200;
const LONGEST_TEXT: usize = 1_000;

#[derive(Default)]
pub struct Watcher {
    notes: Notes,
    /// By node.
    latest: HashMap<usize, (Option<Value>, Origin)>,
    /// The node that has just looked into the live object, and where.
    looked_up: Option<(usize, Path)>,
    /// What the variables of loops stand for.
    variables: HashMap<Rc<str>, Origin>,
}

impl Watcher {
    pub fn read(&mut self, expr: &Expr, container: &Value, key: &Value) {
        if let (Some(place), Some(key), false) =
            (container.place(), Key::of(key), self.notes.is_cut)
        {
            self.looked_up = Some((expr.id, place.path().join(key.step())));
        }
    }

    pub fn turn(&mut self, each: &Loop, turn: usize) {
        let origin = match (each.kind, self.of(&each.range)) {
            (Macro::OptMap | Macro::OptFlatMap, (_, origin)) => origin,
            (_, (Some(list @ Value::List(_)), _)) if !self.notes.is_cut => {
                let place = list.place();
                place.and_then(|place| itself(place.path().join(Step::Index(turn))))
            }
            _ => None,
        };
        self.variables.insert(each.variable.clone(), origin);
    }

    pub fn value(&mut self, expr: &Expr, outcome: &Outcome) {
        if self.notes.is_cut {
            return;
        }
        let (site, value) = (Site::from(&expr.span), outcome.as_ref().ok().map(unwrapped));
        let looked_up = self.looked_up.take().filter(|(id, _)| *id == expr.id);
        let looked_up = looked_up.and_then(|(_, path)| itself(path));
        let derived = self.operation(expr, looked_up);
        let place = value.as_ref().and_then(Value::place);
        let origin = place.and_then(|place| itself(place.path())).or(derived);
        let way = match value {
            Some(Value::Bool(truth)) => Way::of(truth),
            _ => Way::Ran,
        };
        if !matches!(expr.kind, Kind::Literal(_)) && (way != Way::Ran || !expr.is_access()) {
            self.notes.way(site, way);
        }
        self.latest.insert(expr.id, (value, origin));
    }

    /// The sites are moved to where the expression stands, which keeps those of several apart.
    pub fn finish(mut self, expression: &Expression) -> Notes {
        if let Ok(tree) = &expression.program {
            self.note(tree, Test::Seems(Shape::Flag));
            // Conditions as a result count by their status.
            let result = self.of(tree).0.unwrap_or(Value::Null);
            for place in result
                .items()
                .iter()
                .take(MOST_ITEMS)
                .filter_map(Value::place)
            {
                for (key, test) in [
                    ("status", Test::Equals("True".into())),
                    ("reason", Test::Presence),
                ] {
                    let field = itself(place.path().join(Step::Key(key.into())));
                    self.notes.itself((&tree.span).into(), &field, test);
                }
            }
        }
        let (start, notes) = (expression.span().unwrap_or_default().start, &mut self.notes);
        let sites = notes.uses.iter_mut().map(|used| &mut used.site);
        for site in sites.chain(notes.ways.iter_mut().map(|(site, _)| site)) {
            *site = Site(start + site.0, start + site.1);
        }
        self.notes
    }

    fn of(&self, expr: &Expr) -> (Option<Value>, Origin) {
        match &expr.kind {
            Kind::Literal(value) => (Some(value.clone()), None),
            _ => self.latest.get(&expr.id).cloned().unwrap_or_default(),
        }
    }

    fn note(&mut self, expr: &Expr, test: Test) {
        let (site, origin) = (Site::from(&expr.span), self.of(expr).1);
        match test {
            Test::Is(_) | Test::Seems(_) => self.notes.itself(site, &origin, test),
            _ => self.notes.content(site, &origin, test),
        }
    }

    fn made(&self, expr: &Expr, made: Made) -> Origin {
        self.of(expr).1.map(|(path, earlier)| match earlier {
            Made::Itself | Made::Converted => (path, made),
            _ => (path, earlier),
        })
    }

    /// Notes what a node does with its operands, and gives the field that its value is made from.
    fn operation(&mut self, expr: &Expr, looked_up: Origin) -> Origin {
        let site = Site::from(&expr.span);
        match &expr.kind {
            Kind::Name(name) => return looked_up.or_else(|| self.variables.get(name)?.clone()),
            Kind::Select { operand, field, .. } | Kind::Has { operand, field } => {
                self.note(operand, Test::Is(Shape::Map));
                let above = self.of(operand).1.filter(|(_, made)| *made == Made::Itself);
                let field =
                    looked_up.or_else(|| itself(above?.0.join(Step::Key(field.to_string()))));
                if matches!(
                    expr.kind,
                    Kind::Select {
                        optional: false,
                        ..
                    }
                ) {
                    return field;
                }
                self.notes.itself(site, &field, Test::Presence);
                return field.filter(|_| matches!(expr.kind, Kind::Select { .. }));
            }
            Kind::Index { operand, index, .. } => {
                match self.of(index).0.as_ref().and_then(Value::int) {
                    Some(position) => {
                        self.note(operand, Test::Is(Shape::List));
                        self.note(operand, Test::Length(position.clamp(0, 100) as usize));
                    }
                    None => self.note(operand, Test::Is(Shape::Map)),
                }
                self.among(site, index, operand);
                return looked_up;
            }
            Kind::Binary {
                operator,
                left,
                right,
                ..
            } => {
                self.notes.itself(site, &looked_up, Test::Presence);
                return self.binary(site, *operator, left, right);
            }
            Kind::Not(operand) => self.note(operand, Test::Is(Shape::Flag)),
            Kind::Logic { terms, .. } => {
                terms
                    .iter()
                    .for_each(|term| self.note(term, Test::Is(Shape::Flag)));
            }
            Kind::Conditional(parts) => {
                self.note(&parts[0], Test::Is(Shape::Flag));
                let holds = matches!(self.of(&parts[0]).0, Some(Value::Bool(true)));
                return self.of(&parts[if holds { 1 } else { 2 }]).1;
            }
            Kind::Loop(each) if matches!(each.kind, Macro::OptMap | Macro::OptFlatMap) => {
                return self.of(&each.body).1;
            }
            Kind::Loop(each) => {
                self.note(&each.range, Test::Seems(Shape::List));
                self.note(&each.range, Test::Walked);
                self.note(&each.body, Test::Seems(Shape::Flag));
            }
            Kind::Call(call) => return self.call(call),
            _ => {}
        }
        None
    }

    fn binary(&mut self, site: Site, operator: Operator, left: &Expr, right: &Expr) -> Origin {
        use Operator::*;
        let sides = [left, right].map(|side| self.of(side));
        let is_text = sides
            .iter()
            .any(|(value, _)| matches!(value, Some(Value::String(_))));
        match operator {
            In => {
                let is_key = left.string_literal().is_some() && !self.holds_list(right);
                self.note(
                    right,
                    Test::Seems(if is_key { Shape::Map } else { Shape::List }),
                );
                self.among(site, left, right);
            }
            Add if is_text => [left, right]
                .into_iter()
                .for_each(|it| self.note(it, Test::Seems(Shape::Text))),
            Add | Subtract | Multiply | Divide | Remainder => {
                for side in [left, right] {
                    self.note(side, Test::Seems(Shape::Number));
                    self.note(side, Test::Computed);
                }
                return self
                    .made(left, Made::Converted)
                    .or(self.made(right, Made::Converted));
            }
            _ => {
                let is_ordered = !matches!(operator, Equal | NotEqual);
                for side in [left, right].into_iter().filter(|_| is_ordered) {
                    self.note(side, Test::Seems(Shape::Number));
                }
                let [left, right] = sides.each_ref().map(|(value, origin)| Operand {
                    origin,
                    value: value
                        .as_ref()
                        .and_then(scalar)
                        .or(origin.as_ref().map(|_| Json::Null)),
                });
                self.notes.compared(site, [&left, &right], is_ordered);
            }
        }
        None
    }

    /// By its value or, while that is absent, by its name.
    fn holds_list(&self, expr: &Expr) -> bool {
        match self.of(expr) {
            (Some(Value::List(_)), _) => true,
            (Some(Value::Map(_)), _) => false,
            (_, origin) => origin.is_some_and(|(path, _)| path.to_string().ends_with("finalizers")),
        }
    }

    /// A value is looked up in a list or a map.
    fn among(&mut self, site: Site, sought: &Expr, collection: &Expr) {
        let written = collection
            .kind
            .children()
            .into_iter()
            .filter_map(|it| self.of(it).0);
        let (value, origin) = self.of(collection);
        let mut choices: Vec<Value> = match (&value, &collection.kind) {
            (_, Kind::List(_)) => written.take(MOST_ITEMS).collect(),
            (Some(Value::Map(map)), _) => map
                .entries
                .keys()
                .take(MOST_ITEMS)
                .map(Key::value)
                .collect(),
            _ => Vec::new(),
        };
        choices.retain(|_| origin.is_none());
        for choice in choices.iter().filter_map(scalar) {
            let test = match choice {
                Json::Null => Test::Presence,
                choice => Test::Equals(choice),
            };
            self.notes.content(site, &self.of(sought).1, test);
        }
        if let (Some(Value::List(list)), Some((path, _)), Some(wanted)) =
            (value, origin, self.of(sought).0.as_ref().and_then(scalar))
            && sought.string_literal().is_some()
        {
            for index in 0..list.items.len().min(MOST_ITEMS) {
                let item = itself(path.join(Step::Index(index)));
                for test in [Test::Is(Shape::Text), Test::Equals(wanted.clone())] {
                    self.notes.itself((&sought.span).into(), &item, test);
                }
            }
        }
    }

    fn call(&mut self, call: &Call) -> Origin {
        let (subject, others) = call.args.split_first()?;
        if matches!(&*call.name, "int" | "string" | "uint") {
            self.note(subject, Test::Retyped);
        }
        let (test, made) = match &*call.name {
            "dyn" | "or" | "orValue" | "value" => return self.of(subject).1,
            "size" => (Test::Seems(Shape::List), Some(Made::Length)),
            "string" => (Test::Seems(Shape::Text), Some(Made::Converted)),
            "double" | "int" | "uint" => (Test::Seems(Shape::Numeral), Some(Made::Converted)),
            "lowerAscii" | "trim" | "upperAscii" => (Test::Is(Shape::Text), Some(Made::Converted)),
            "timestamp" => (Test::Is(Shape::Time), Some(Made::Converted)),
            "contains" | "endsWith" | "matches" | "startsWith" => {
                let argument = self.of(others.first()?).0.as_ref().and_then(scalar);
                let text = argument.as_ref().and_then(Json::as_str).unwrap_or_default();
                let samples = match &*call.name {
                    "matches" => samples(text),
                    _ => vec![text.into()],
                };
                for sample in samples {
                    self.note(subject, Test::Resembles(sample));
                }
                (Test::Is(Shape::Text), None)
            }
            "hasConditions" => {
                let list = itself(self.of(subject).1?.0.join(Step::Key("conditions".into())));
                self.notes
                    .itself((&subject.span).into(), &list, Test::Length(0));
                return None;
            }
            _ => return None,
        };
        self.note(subject, test);
        self.made(subject, made?)
    }
}

fn itself(path: Path) -> Origin {
    Some((Rc::new(path), Made::Itself))
}

fn unwrapped(value: &Value) -> Value {
    match value {
        Value::Optional(inner) => inner.as_deref().map_or(Value::Null, unwrapped),
        other => other.clone(),
    }
}

fn scalar(value: &Value) -> Option<Json> {
    Some(match value {
        Value::Null => Json::Null,
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Uint(number) => (*number).into(),
        Value::Double(number) => (*number).into(),
        Value::String(text) if text.len() <= LONGEST_TEXT => (**text).into(),
        _ => return None,
    })
}

/// For each alternative of a simple regular expression, a text that may match it.
fn samples(pattern: &str) -> Vec<String> {
    let plain = pattern
        .replace("(?i)", "")
        .replace("\\d", "1")
        .replace("[0-9]", "1");
    let is_syntax = |it: char| "^$()[]*+?\\".contains(it);
    let alternatives = plain.split('|').take(MOST_ITEMS);
    alternatives.map(|it| it.replace(is_syntax, "")).collect()
}
