//! Conditions in CEL.

use super::layout::Code;
use super::terms::{constant, is_double, quoted};
use crate::Table;
use crate::logic::{Atom, Condition, Constant, End, Found, Kind, Shape, Solver, Term};

#[derive(Clone, Copy)]
pub struct Dialect {
    /// The variable for the resource. Without one, each of its top fields is a variable.
    pub object: Option<&'static str>,
    pub has_optionals: bool,
    /// Whether one list may hold texts and numbers.
    pub mixes_types: bool,
}

impl Dialect {
    /// Whether a top field is taken to be there: it always is, or there is no way to ask.
    pub fn is_given(self, name: &str) -> bool {
        self.object.is_none() || ["apiVersion", "kind", "metadata"].contains(&name)
    }
}

pub struct Writer<'a> {
    pub dialect: Dialect,
    pub table: &'a Table,
    pub solver: &'a mut Solver,
    /// The terms that have a value where the code in hand runs.
    pub known: Vec<Term>,
    /// The variables of the open loops.
    pub items: Vec<(Term, String)>,
    /// Whether a field's default has to stand in for a null too.
    pub minds_null: bool,
    /// What CEL would need for this.
    pub lack: Option<&'static str>,
}

impl Writer<'_> {
    pub fn lacks(&mut self, what: &'static str) -> String {
        self.lack.get_or_insert(what);
        String::new()
    }

    pub fn test(&mut self, condition: &Condition) -> Code {
        let (is_all, known) = (!matches!(**condition, Shape::Any(_)), self.known.len());
        let mut parts = Vec::new();
        for group in condition.groups(is_all) {
            let values = group.iter().filter_map(|part| part.as_match(!is_all));
            let mixes = self.dialect.mixes_types;
            let fits =
                |value: &Constant| is_word(value) || mixes && matches!(value, Constant::Number(_));
            let texts: Vec<_> = values.filter(|(_, value)| fits(value)).collect();
            let others = group.iter().filter(|part| {
                texts.len() < 2 || !part.as_match(!is_all).is_some_and(|(_, value)| fits(value))
            });
            if let [(term, _), _, ..] = texts[..] {
                let values: Vec<_> = texts.iter().map(|(_, value)| constant(value)).collect();
                let is_one = self.guarded(&[term], true, !is_all, |writer| {
                    let value = writer.or_value(term, "''");
                    negated(value.then(format!(" in [{}]", values.join(", "))))
                });
                parts.push(is_one);
            }
            for part in others {
                parts.push(match part.as_literal() {
                    Some((atom, holds)) => self.literal(atom, holds),
                    None => self.test(part),
                });
                // The next part runs only if this one has not decided.
                if let Some((atom, _)) = part.as_literal().filter(|(_, holds)| *holds == is_all) {
                    self.known.extend(atom.needed().into_iter().cloned());
                }
            }
        }
        self.known.truncate(known);
        Code::join(is_all, parts)
    }

    /// A test that fails unless the terms have values. `write` gives its negation, and then itself.
    /// If it `copes` with an optional field, that gets no guard.
    fn guarded(
        &mut self,
        terms: &[&Term],
        copes: bool,
        holds: bool,
        write: impl FnOnce(&mut Self) -> [Code; 2],
    ) -> Code {
        let known = self.known.len();
        let mut parts = Vec::new();
        for term in terms {
            if !(copes && self.can_be_optional(term)) {
                parts.extend(self.guards(term));
            }
        }
        parts.push(write(self));
        self.known.truncate(known);
        Code::join(
            holds,
            parts
                .into_iter()
                .map(|[fails, test]| if holds { test } else { fails }),
        )
    }

    fn literal(&mut self, atom: &Atom, holds: bool) -> Code {
        let terms = atom.terms();
        let with = |code: Code, endings: [&str; 2]| endings.map(|ending| code.clone().then(ending));
        match atom {
            // To a script, a field that is null is not set.
            Atom::Set(term) if self.may_be_null(term) => {
                self.guarded(&terms, true, holds, |writer| {
                    with(writer.or_value(term, "null"), [" == null", " != null"])
                })
            }
            Atom::Set(_) => self.guarded(&terms, false, holds, |_| {
                [false, true].map(|is| Code::join(is, []))
            }),
            Atom::Truthy(term) => self.truthy(term, holds),
            Atom::Filled(term) if !self.is_list(term) => {
                self.guarded(&terms, false, holds, |writer| {
                    let not_null = Code::from("v != null".to_owned());
                    negatable(writer.items_of(term).each("exists", "v", not_null))
                })
            }
            Atom::Filled(term) => self.guarded(&terms, true, holds, |writer| {
                with(writer.or_value(term, "[]"), [".size() == 0", ".size() > 0"])
            }),
            Atom::Equal(a, b) => self.equal(a, b, holds),
            Atom::Below(a, b) | Atom::AtMost(a, b) => {
                self.guarded(&terms, false, holds, |writer| {
                    match (matches!(atom, Atom::Below(..)), a.as_constant().is_some()) {
                        (true, false) => writer.compare(a, [" >= ", " < "], b),
                        (false, false) => writer.compare(a, [" > ", " <= "], b),
                        (true, true) => writer.compare(b, [" <= ", " > "], a),
                        (false, true) => writer.compare(b, [" < ", " >= "], a),
                    }
                })
            }
            Atom::Contains(term, part, [true, true]) => self.equal(term, &Term::text(part), holds),
            Atom::Contains(term, part, ends) => {
                self.guarded(&terms, !part.is_empty(), holds, |writer| {
                    let function = match ends {
                        [true, _] => "startsWith",
                        [_, true] => "endsWith",
                        _ => "contains",
                    };
                    negatable(
                        writer
                            .or_value(term, "''")
                            .then(format!(".{function}({})", quoted(part))),
                    )
                })
            }
            Atom::Found(found) => {
                let copes = self.is_list(terms[0]);
                self.guarded(&terms, copes, holds, |writer| writer.search(found))
            }
            Atom::Unknown(..) => self.lacks("a way to say this").into(),
        }
    }

    fn truthy(&mut self, term: &Term, holds: bool) -> Code {
        let may_be_null = self.may_be_null(term);
        self.guarded(&[term], true, holds, |writer| {
            let value = writer.or_value(term, "false");
            let is = |endings: [&str; 2]| endings.map(|ending| value.clone().then(ending));
            let [is_false, is_not_false] = is([" == false", " != false"]);
            let [is_null, is_not_null] = is([" == null", " != null"]);
            match may_be_null {
                false => [is_false, is_not_false],
                true if writer.dialect.mixes_types => {
                    let [truthy, falsy] = negated(value.then(" in [false, null]"));
                    [falsy, truthy]
                }
                true => [
                    Code::join(false, [is_false, is_null]),
                    Code::join(true, [is_not_false, is_not_null]),
                ],
            }
        })
    }

    fn compare(&mut self, a: &Term, operators: [&str; 2], b: &Term) -> [Code; 2] {
        // A field has no type until it is read, and then compares with any number.
        let as_double = is_double(a) && !b.is_part() || is_double(b) && !a.is_part();
        let [a, b] = [a, b].map(|term| self.number(term, as_double && term.as_text().is_none()));
        operators.map(|operator| a.clone().around(operator, b.clone()))
    }

    fn equal(&mut self, a: &Term, b: &Term, holds: bool) -> Code {
        const OPERATORS: [&str; 2] = [" != ", " == "];
        if let (Kind::Type(term), Some(name)) = (&**a, b.as_text()) {
            let types: &[&str] = match name {
                "string" => &["string"],
                "boolean" => &["bool"],
                "number" => &["int", "double"],
                "table" => &["list", "map"],
                _ => &[],
            };
            return self.guarded(&[term], false, holds, |writer| {
                let of = writer.value(term).after("type(").then(")");
                [true, false].map(|is_all| {
                    let operator = OPERATORS[usize::from(!is_all)];
                    Code::join(
                        is_all,
                        types
                            .iter()
                            .map(|name| of.clone().then(format!("{operator}{name}"))),
                    )
                })
            });
        }
        let unlike = match b.as_constant() {
            Some(Constant::Bool(value)) => Some((!value).to_string()),
            Some(value) if is_word(value) => Some("''".into()),
            _ => None,
        };
        let operator = OPERATORS[usize::from(holds)];
        match unlike.filter(|_| self.can_be_optional(a)) {
            Some(default) => self.or_value(a, &default).around(operator, self.value(b)),
            None if self.can_be_optional(a) && self.can_be_optional(b) => {
                let [a, b] = [a, b].map(|term| self.or_value(term, "null"));
                a.around(operator, b)
            }
            // In Lua, two that are not set are equal.
            None if [a, b].iter().all(|term| {
                matches!(***term, Kind::Field(..) | Kind::Number(_)) && !self.is_sure(term)
            }) =>
            {
                let [a, b] = [a, b].map(|term| {
                    self.or_else(term, "null", |writer, term| match term.is_part() {
                        true => writer.value(term),
                        false => writer.value(term).after("dyn(").then(")"),
                    })
                });
                a.around(operator, b)
            }
            None => self.guarded(&[a, b], false, holds, |writer| {
                // Where an order would fail on a null, an equality would just be wrong.
                writer.minds_null = true;
                let code = writer.compare(a, OPERATORS, b);
                writer.minds_null = false;
                code
            }),
        }
    }

    pub fn of_item(
        &mut self,
        item: &Term,
        write: impl FnOnce(&mut Self) -> Code,
    ) -> (String, Code) {
        let names = item.list().split().1;
        let letter = names
            .last()
            .and_then(|name| name.chars().find(char::is_ascii_lowercase));
        let mut variable = String::from(letter.unwrap_or('x'));
        if self.items.iter().any(|(_, taken)| *taken == variable) {
            variable += &(self.items.len() + 1).to_string();
        }
        // What is known of an outer item of the same name does not hold of this one.
        let outer = self.known.clone();
        self.known.retain(|term| !term.mentions(item));
        self.items.push((item.clone(), variable.clone()));
        let code = write(self);
        self.items.pop();
        self.known = outer;
        (variable, code)
    }

    fn search(&mut self, found: &Found) -> [Code; 2] {
        let (item, mut list) = (&found.item, self.items_of(found.item.list()));
        if found.rivals.is(false) {
            let (variable, wanted) = self.of_item(item, |writer| writer.test(&found.wanted));
            return negatable(list.each("exists", &variable, wanted));
        }
        let among = self.solver.simplify(&[], &found.wanted.or(&found.rivals));
        let passes = self
            .solver
            .simplify(std::slice::from_ref(&among), &found.wanted);
        if !among.is(true) {
            let (variable, among) = self.of_item(item, |writer| writer.test(&among));
            list = list.step("filter", &variable, among);
        }
        let (variable, passes) = self.of_item(item, |writer| {
            let facts = among.parts(true).iter().filter_map(Condition::as_literal);
            let needed = facts
                .filter(|(_, holds)| *holds)
                .flat_map(|(atom, _)| atom.needed());
            writer.known.extend(needed.cloned());
            // What has one of several values is there.
            for groups in among.parts(true).iter().map(|part| part.groups(false)) {
                if let [only] = &groups[..] {
                    writer
                        .known
                        .extend(only[0].as_match(true).map(|(term, _)| term.clone()));
                }
            }
            writer.test(&passes)
        });
        let answers = list.step("map", &variable, passes);
        negatable(match (self.dialect.has_optionals, found.end) {
            (true, End::First) => answers.then(".first().orValue(false)"),
            (true, End::Last) => answers.then(".last().orValue(false)"),
            (false, End::First) => answers.after("(").then(" + [false])[0]"),
            (false, End::Last) => answers.after("(").then(".reverse() + [false])[0]"),
        })
    }
}

fn negatable(test: Code) -> [Code; 2] {
    [test.clone().after("!"), test]
}

/// The same for a test that needs brackets.
fn negated(test: Code) -> [Code; 2] {
    [test.clone().after("!(").then(")"), test]
}

/// A text that an empty default cannot be taken for.
fn is_word(value: &Constant) -> bool {
    matches!(value, Constant::Text(text) if !text.is_empty())
}
