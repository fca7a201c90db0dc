//! Values in CEL, where a missing field is an error and not nil.

use super::layout::Code;
use super::writer::Writer;
use crate::logic::{Atom, Condition, Constant, Kind, Operator, Term, is_identifier, is_within};

/// CEL takes none of these after a dot.
const RESERVED: &[&str] = &[
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];
const DECIMAL: &str = "'^[-+]?[0-9]*[.]?[0-9]+$'";

/// That something is there, and that it is not.
pub type Guard = [Code; 2];

impl Writer<'_> {
    pub fn is_sure(&self, term: &Term) -> bool {
        match &**term {
            Kind::Field(parent, name)
                if **parent == Kind::Resource && self.dialect.is_given(name) =>
            {
                true
            }
            Kind::Field(..) | Kind::Number(_) => {
                self.known.iter().any(|known| is_within(known, term))
            }
            Kind::Arithmetic(..) | Kind::Lowered(_) | Kind::Type(_) => term
                .operands()
                .into_iter()
                .all(|operand| self.is_sure(operand)),
            _ => true,
        }
    }

    /// The API server writes no null into `metadata`.
    pub fn may_be_null(&self, term: &Term) -> bool {
        let (start, names) = term.split();
        let is_metadata = **start == Kind::Resource && names.first() == Some(&"metadata");
        matches!(**term, Kind::Field(..)) && !is_metadata && !self.is_sure(term)
    }

    /// What has to hold for a term to have a value. From here on, it counts as known.
    pub fn guards(&mut self, term: &Term) -> Vec<Guard> {
        let both = |text: String| [format!("!{text}").into(), text.into()];
        let guards = match &**term {
            _ if self.is_sure(term) => return Vec::new(),
            Kind::Field(parent, _) if self.dialect.has_optionals && !self.is_sure(parent) => {
                vec![both(format!("{}.hasValue()", self.optional(term)))]
            }
            Kind::Field(parent, name) => {
                let (mut guards, map) = (self.guards(parent), self.part(parent));
                guards.push(match is_plain(name) {
                    true => both(format!("has({map}.{name})")),
                    false => {
                        let test = format!("{} in {map}", quoted(name));
                        [format!("!({test})").into(), test.into()]
                    }
                });
                guards
            }
            Kind::Number(text) => {
                let mut guards = self.guards(text);
                guards.push(both(format!(
                    "string({}).matches({DECIMAL})",
                    self.value(text).flat()
                )));
                guards
            }
            _ => term
                .operands()
                .into_iter()
                .flat_map(|operand| self.guards(operand))
                .collect(),
        };
        self.known.push(term.clone());
        guards
    }

    /// A part of the resource that is known to be there.
    fn part(&mut self, term: &Term) -> String {
        match (&**term, self.dialect.object) {
            (Kind::Resource, Some(object)) => object.into(),
            (Kind::Field(parent, name), None) if **parent == Kind::Resource && is_plain(name) => {
                name.to_string()
            }
            (Kind::Field(parent, name), _) if is_plain(name) => {
                format!("{}.{name}", self.part(parent))
            }
            (Kind::Field(parent, name), _) => format!("{}[{}]", self.part(parent), quoted(name)),
            _ => match self.items.iter().rfind(|(item, _)| item == term) {
                Some((_, variable)) => variable.clone(),
                None => self.lacks("a way to name the whole resource, or this field of it"),
            },
        }
    }

    pub fn optional(&mut self, term: &Term) -> String {
        match &**term {
            Kind::Field(parent, name) if !self.is_sure(term) => match is_plain(name) {
                true => format!("{}.?{name}", self.optional(parent)),
                false => format!("{}[?{}]", self.optional(parent), quoted(name)),
            },
            _ => self.part(term),
        }
    }

    pub fn can_be_optional(&self, term: &Term) -> bool {
        self.dialect.has_optionals && matches!(**term, Kind::Field(..)) && !self.is_sure(term)
    }

    /// What `write` gives where the term has a value, and else a default.
    pub fn or_else(
        &mut self,
        term: &Term,
        default: &str,
        write: fn(&mut Self, &Term) -> Code,
    ) -> Code {
        let known = self.known.len();
        let guards = self.guards(term).into_iter().map(|[_, holds]| holds);
        let code = match (Code::join(true, guards), write(self, term)) {
            (Code::Join(_, none), value) if none.is_empty() => value,
            (guards, value) => guards
                .after("(")
                .around(" ? ", value)
                .then(format!(" : {default})")),
        };
        self.known.truncate(known);
        code
    }

    pub fn or_value(&mut self, term: &Term, default: &str) -> Code {
        match self.can_be_optional(term) {
            true => format!("{}.orValue({default})", self.optional(term)).into(),
            false => self.or_else(term, default, Self::value),
        }
    }

    /// A list, or the values of a map. Empty if it is not there.
    pub fn items_of(&mut self, list: &Term) -> Code {
        if self.is_list(list) {
            return self.or_value(list, "[]");
        }
        self.or_else(list, "[]", |writer, list| {
            let list = writer.part(list);
            format!("{list}.map(key, type({list}) == map ? {list}[key] : key)").into()
        })
    }

    pub fn is_list(&self, list: &Term) -> bool {
        self.table.is_list(list)
    }

    /// Of a term whose guards hold.
    pub fn value(&mut self, term: &Term) -> Code {
        match &**term {
            Kind::Constant(value) => constant(value).into(),
            Kind::Or(field, default) => {
                let default = self.value(default).flat();
                if !(self.minds_null && self.may_be_null(field)) {
                    return self.or_value(field, &default);
                }
                let is_set = self.test(&Condition::of(Atom::Set(field.clone())));
                let value = self.part(field);
                is_set.after("(").then(format!(" ? {value} : {default})"))
            }
            Kind::Arithmetic(operator, a, b) => {
                let [a, b] = [a, b].map(|operand| {
                    let code = self.number(operand, is_double(term));
                    match **operand {
                        Kind::Arithmetic(..) => code.after("(").then(")"),
                        _ => code,
                    }
                });
                a.around(&format!(" {} ", operator.symbol()), b)
            }
            Kind::Length(list) => self.or_value(list, "[]").then(".size()"),
            Kind::Total(item, test, _) if term.as_count().is_some() => {
                let list = self.items_of(item.list());
                let (variable, test) = self.of_item(item, |writer| writer.test(test));
                list.each("filter", &variable, test).then(".size()")
            }
            Kind::Total(..) => self.lacks("a way to add up a list").into(),
            Kind::Number(text) => self.value(text).after("double(").then(")"),
            Kind::Lowered(text) => self.value(text).then(".lowerAscii()"),
            Kind::Type(_) => self.lacks("Lua's names for types").into(),
            Kind::Resource | Kind::Field(..) | Kind::Item(..) | Kind::Picked(..) => {
                self.part(term).into()
            }
        }
    }

    /// CEL does not mix integers with doubles.
    pub fn number(&mut self, term: &Term, as_double: bool) -> Code {
        match term.as_number() {
            _ if !as_double || is_double(term) => self.value(term),
            Some(number) => format!("{number:?}").into(),
            None => self.value(term).after("double(").then(")"),
        }
    }
}

pub fn is_double(term: &Term) -> bool {
    match &**term {
        Kind::Number(_) | Kind::Arithmetic(Operator::Divide, ..) => true,
        Kind::Arithmetic(_, a, b) | Kind::Or(a, b) => is_double(a) || is_double(b),
        _ => term.as_number().is_some_and(|number| !is_whole(number)),
    }
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e18
}

fn is_plain(name: &str) -> bool {
    is_identifier(name) && !RESERVED.contains(&name)
}

pub fn constant(value: &Constant) -> String {
    match value {
        Constant::Nil => "null".into(),
        Constant::Bool(value) => value.to_string(),
        Constant::Number(bits) => match f64::from_bits(*bits) {
            whole if is_whole(whole) => whole.to_string(),
            other if other.is_finite() => format!("{other:?}"),
            other => format!("double('{other}')"),
        },
        Constant::Text(text) => quoted(text),
    }
}

/// In ASCII, and without the `$` that Flux would take for a variable.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\'' | '\\' => format!("\\{c}"),
        ' '..='~' if c != '$' => c.into(),
        '\0'..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    });
    format!("'{}'", String::from_iter(escaped))
}
