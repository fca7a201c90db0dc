//! A condition as a person would put it. Fields and values stand in backticks.

mod searches;
mod terms;

use healthpad_check::phrases::{SAME_AS, none_of, one_of, set_but};
use healthpad_manifest::prose::listed;

use crate::logic::{Atom, Condition, Constant, Found, Kind, Shape, Solver, Term, is_identifier};
use terms::value_of;

const EMPTY: &str = "empty (or not set)";

#[derive(Default)]
struct Speaker<'a> {
    /// The item that the phrase in hand describes.
    item: Option<Term>,
    /// Whether that item has been named, so that its fields are "its".
    is_named: bool,
    /// A search of this row, and the rows below it that are its rivals.
    rival_rows: Option<(&'a Found, String)>,
    tests: usize,
}

/// The words for one of a table's conditions, and how many tests they hold.
pub fn of_row(conditions: &[Condition], at: usize, solver: &mut Solver) -> (String, usize) {
    match &conditions[at] {
        always if always.is(true) => (if at == 0 { "always" } else { "otherwise" }.into(), 0),
        condition => {
            let rival_rows = rival_rows(conditions, at, solver);
            let mut speaker = Speaker {
                rival_rows,
                ..Speaker::default()
            };
            (speaker.phrase(condition), speaker.tests)
        }
    }
}

pub fn tests_in(condition: &Condition) -> usize {
    let mut speaker = Speaker::default();
    speaker.phrase(condition);
    speaker.tests
}

/// Whether it has a search that competes with those of the rows below it.
pub fn is_rivalled(condition: &Condition) -> bool {
    searches(condition).any(Found::is_rivalled)
}

/// The parts of an "or", where the values of one field are one part.
pub fn alternatives(condition: &Condition) -> Vec<Condition> {
    let groups = condition.groups(false).into_iter();
    groups
        .map(|group| Condition::join(false, group.into_iter().cloned()))
        .collect()
}

fn searches(condition: &Condition) -> impl Iterator<Item = &Found> {
    condition.parts(true).iter().filter_map(Condition::as_found)
}

fn rival_rows<'a>(
    conditions: &'a [Condition],
    at: usize,
    solver: &mut Solver,
) -> Option<(&'a Found, String)> {
    let own = searches(&conditions[at]).find(|found| found.is_rivalled())?;
    let (given, mut rivals) = ([own.wanted.not()], Condition::always(false));
    for (last, condition) in conditions.iter().enumerate().skip(at + 1) {
        rivals = rivals.or(&searches(condition)
            .filter(|found| found.item == own.item)
            .last()?
            .wanted);
        if solver.implies(
            &given,
            &own.rivals
                .not()
                .or(&rivals)
                .and(&rivals.not().or(&own.rivals)),
        ) {
            let rows = match (at + 2, last + 1) {
                (first, last) if first == last => format!("row {first}"),
                (first, last) => format!("rows {first}–{last}"),
            };
            return Some((own, rows));
        }
    }
    None
}

/// Two parts about one subject, such as "`a` is set" and "`a` is not 0".
fn as_one(first: &str, next: &str, is_all: bool) -> Option<String> {
    let subject = first.strip_suffix(if is_all { "set" } else { "not set" })?;
    let is_exclusion = |rest: &str| {
        ["not ", "neither ", "none of "]
            .iter()
            .any(|word| rest.starts_with(word))
    };
    let both = match (is_all, next.strip_prefix(subject)?) {
        (true, EMPTY) => "empty".into(),
        (true, "not `\"\"`") => "not empty".into(),
        (true, rest) if is_exclusion(rest) => set_but(rest),
        (false, "`\"\"`") => EMPTY.into(),
        _ => return None,
    };
    Some(format!("{subject}{both}"))
}

/// Whether it is what a user asks for, and not what a controller reports.
fn is_wish(term: &Term) -> bool {
    matches!(term.split().1.first(), Some(&"spec" | &"metadata"))
}

impl Speaker<'_> {
    fn phrase(&mut self, condition: &Condition) -> String {
        let is_all = !matches!(**condition, Shape::Any(_));
        if let Some(text) = self.with_proviso(condition, is_all) {
            return text;
        }
        let groups = condition.groups(is_all);
        let is_alone = groups.len() == 1;
        let mut has_lists = false;
        let mut parts: Vec<_> = groups
            .iter()
            .map(|group| {
                let (text, is_compound) = match (group[0].as_literal(), group[0].as_match(!is_all))
                {
                    (_, Some((term, _))) if group.len() > 1 => {
                        let values = group.iter().filter_map(|part| part.as_match(!is_all));
                        let values: Vec<_> =
                            values.map(|(_, value)| value_of(term, value)).collect();
                        has_lists = true;
                        let values = if is_all {
                            none_of(&values)
                        } else {
                            one_of(&values)
                        };
                        (self.is(term, true, &values), false)
                    }
                    (Some((atom, holds)), _) => {
                        let text = self.literal(atom, holds);
                        let goes_on =
                            matches!(atom, Atom::Found(_)) && Some(group) != groups.last();
                        has_lists |= matches!(atom, Atom::Found(_));
                        (text, goes_on && self.item.is_some())
                    }
                    _ => (self.phrase(group[0]), true),
                };
                if is_compound && !is_alone {
                    format!("({text})")
                } else {
                    text
                }
            })
            .collect();
        parts.dedup_by(|next, first| {
            as_one(first, next, is_all)
                .map(|both| *first = both)
                .is_some()
        });
        let word = if is_all { "and" } else { "or" };
        match has_lists {
            true => parts.join(&format!(", {word} ")),
            false if is_all => listed(parts),
            false => one_of(&parts),
        }
    }

    /// What an item has, and after it what is not about the item at all.
    fn with_proviso(&mut self, condition: &Condition, is_all: bool) -> Option<String> {
        let (item, parts) = (self.item.clone()?, condition.parts(is_all).iter().cloned());
        let (own, other): (Vec<_>, Vec<_>) = parts.partition(|part| part.mentions(&item));
        if other.is_empty() {
            return None;
        }
        let own = if own.is_empty() {
            "any value".into()
        } else {
            self.phrase(&Condition::join(is_all, own))
        };
        self.item = None;
        let other = self.phrase(&Condition::join(is_all, other));
        self.item = Some(item);
        Some(format!(
            "{own} {} {other}",
            if is_all { "while" } else { "unless" }
        ))
    }

    fn is_attribute(&self, term: &Term) -> bool {
        let (start, names) = match &**term {
            Kind::Number(field) | Kind::Lowered(field) | Kind::Or(field, _) => field.split(),
            _ => term.split(),
        };
        Some(start) == self.item.as_ref() && !names.is_empty()
    }

    /// "`phase` is not `Ready`" or, of what an item has, "`phase` not `Ready`".
    fn is(&mut self, term: &Term, holds: bool, what: &str) -> String {
        self.tests += 1;
        let (subject, not) = (self.term(term), if holds { "" } else { "not " });
        match &self.item {
            Some(_) if self.is_named && self.is_attribute(term) => {
                format!("its {subject} is {not}{what}")
            }
            Some(_) if self.is_named => format!("{subject} is {not}{what}"),
            Some(item) if item == term => format!("the value {not}{what}"),
            Some(_) => format!("{subject} {not}{what}"),
            None => format!("{subject} is {not}{what}"),
        }
    }

    fn literal(&mut self, atom: &Atom, holds: bool) -> String {
        match atom {
            Atom::Set(term) => match &**term {
                Kind::Number(text) => self.is(text, holds, "a number"),
                _ => self.is(term, holds, "set"),
            },
            Atom::Truthy(term) if holds => self.is(term, true, "set (and not false)"),
            Atom::Truthy(term) => self.is(term, true, "false (or not set)"),
            Atom::Filled(term) if holds => self.is(term, false, "empty"),
            Atom::Filled(term) => self.is(term, true, EMPTY),
            Atom::Equal(a, b) => match (&**a, b.as_constant()) {
                (Kind::Type(term), Some(Constant::Text(name))) if is_identifier(name) => {
                    self.is(term, holds, &format!("a {name}"))
                }
                (_, Some(value)) => self.is(a, holds, &value_of(a, value)),
                _ => self.related([a, b], holds, [&format!("{SAME_AS} ") as &str; 2]),
            },
            Atom::Below(a, b) => self.related([a, b], holds, ["below ", "above "]),
            Atom::AtMost(a, b) => self.related([a, b], holds, ["at most ", "at least "]),
            Atom::Contains(term, part, ends) => {
                let how = match ends {
                    [true, true] => "",
                    [true, false] => "a text that starts with ",
                    [false, true] => "a text that ends with ",
                    [false, false] => "a text with ",
                };
                self.compared(term, holds, how, &Term::text(part))
            }
            Atom::Found(found) => self.search(found, holds),
            Atom::Unknown(..) => "something that is not understood".into(),
        }
    }

    /// What is measured comes before what it is held against. `how` is for each order.
    fn related(&mut self, [a, b]: [&Term; 2], holds: bool, how: [&str; 2]) -> String {
        let rank = |term: &Term| match &**term {
            Kind::Constant(_) => 3,
            _ if self.is_attribute(term) => 0,
            Kind::Or(field, _) if is_wish(field) => 2,
            _ => 1 + u8::from(is_wish(term)),
        };
        match rank(a) <= rank(b) {
            true => self.compared(a, holds, how[0], b),
            false => self.compared(b, holds, how[1], a),
        }
    }

    fn compared(&mut self, a: &Term, holds: bool, how: &str, b: &Term) -> String {
        let what = format!("{how}{}", self.term(b));
        self.is(a, holds, &what)
    }
}
