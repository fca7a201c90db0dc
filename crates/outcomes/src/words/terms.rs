//! Fields, values, and what is computed from them.

use healthpad_check::phrases::{self, code};
use healthpad_check::vocabulary::OBSERVED_GENERATION;
use serde_json::Value;

use super::Speaker;
use crate::logic::{Constant, Kind, Operator, Term};

impl Speaker<'_> {
    pub(super) fn term(&mut self, term: &Term) -> String {
        match &**term {
            Kind::Resource => "the resource".into(),
            Kind::Constant(value) => constant(value),
            Kind::Field(..) if self.is_attribute(term) => code(term.short_path()),
            Kind::Field(..) | Kind::Item(..) | Kind::Picked(..) => code(term.path()),
            // Every resource from a cluster has a generation.
            Kind::Or(field, _) if field.path() == "metadata.generation" => self.term(field),
            Kind::Or(field, default) => {
                format!("{} ({} if not set)", self.term(field), self.term(default))
            }
            Kind::Arithmetic(operator, a, b) => {
                let word = ["plus", "minus", "times", "divided by"][*operator as usize];
                let [a, b] = [(a, true), (b, false)].map(|(operand, is_left)| match &**operand {
                    Kind::Arithmetic(Operator::Add, ..)
                        if is_left && *operator == Operator::Add =>
                    {
                        self.term(operand)
                    }
                    Kind::Arithmetic(..) => format!("({})", self.term(operand)),
                    _ => self.term(operand),
                });
                format!("{a} {word} {b}")
            }
            Kind::Length(list) => format!("the length of {}", self.term(list)),
            Kind::Total(item, test, amount) => {
                let mut items = self.noun(item, "s");
                if !test.is(true) {
                    items = format!("{items} (with {})", self.of_item(item, test));
                }
                if term.as_count().is_some() {
                    return format!("the number of {items}");
                }
                let amount = self.at_item(item, false, |speaker| speaker.term(amount));
                format!("the sum of {amount} over the {items}")
            }
            Kind::Number(text) if text.split().1.last() == Some(&OBSERVED_GENERATION) => {
                self.term(text)
            }
            Kind::Number(text) => format!("{} as a number", self.term(text)),
            Kind::Lowered(text) => format!("{} in lower case", self.term(text)),
            Kind::Type(term) => format!("the type of {}", self.term(term)),
        }
    }
}

/// What a field is compared with. A condition's type and status are plain words.
pub fn value_of(field: &Term, value: &Constant) -> String {
    let path = field.path();
    let is_word = ["conditions[].type", "conditions[].status"]
        .iter()
        .any(|end| path.ends_with(end));
    match value {
        Constant::Text(text) if is_word => phrases::word(&Value::from(&**text)),
        _ => constant(value),
    }
}

fn constant(value: &Constant) -> String {
    match value {
        Constant::Nil => code("nil"),
        Constant::Bool(value) => value.to_string(),
        Constant::Number(bits) => f64::from_bits(*bits).to_string(),
        Constant::Text(text) => phrases::value(&Value::from(&**text)),
    }
}
