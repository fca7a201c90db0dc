//! What is said of the items of a list, and of conditions by their types.

use healthpad_check::phrases::{none_of, one_of, the_condition, word};

use super::Speaker;
use crate::logic::{Condition, Constant, End, Found, Term};

impl Speaker<'_> {
    pub(super) fn search(&mut self, found: &Found, holds: bool) -> String {
        if let Some(text) = self.by_type(found, holds) {
            return text;
        }
        let noun = self.noun(&found.item, "");
        let (has, lacks) = match self.item {
            Some(_) if !self.is_named => ("with", "without"),
            _ => ("has", "does not have"),
        };
        if found.rivals.is(false) {
            let is_negative = |atom: &Condition| {
                atom.parts(true)
                    .iter()
                    .all(|part| matches!(part.as_literal(), Some((_, false))))
            };
            if !holds && found.wanted.parts(false).iter().all(is_negative) {
                return format!(
                    "every {noun} {has} {}",
                    self.of_item(&found.item, &found.wanted.not())
                );
            }
            let wanted = self.of_item(&found.item, &found.wanted);
            return format!(
                "{} {noun} {has} {wanted}",
                if holds { "some" } else { "no" }
            );
        }
        let end = if found.end == End::First {
            "first"
        } else {
            "last"
        };
        if let Some(further) = found.narrowed() {
            let among = match found.rivals.is(true) {
                true => String::new(),
                false => format!(" with {}", self.of_item(&found.item, &found.rivals)),
            };
            let further = self.of_item(&found.item, &further);
            return match holds {
                true => format!("the {end} {noun}{among} {has} {further}"),
                false => format!("the {end} {noun}{among}, if any, {lacks} {further}"),
            };
        }
        let wanted = self.of_item(&found.item, &found.wanted);
        format!(
            "{} {noun} {has} {wanted}{}",
            if holds { "some" } else { "no" },
            self.order(found)
        )
    }

    pub(super) fn of_item(&mut self, item: &Term, test: &Condition) -> String {
        self.at_item(item, false, |speaker| speaker.phrase(test))
    }

    pub(super) fn at_item(
        &mut self,
        item: &Term,
        is_named: bool,
        say: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let outer = (self.item.replace(item.clone()), self.is_named);
        self.is_named = is_named;
        let text = say(self);
        (self.item, self.is_named) = outer;
        text
    }

    pub(super) fn noun(&mut self, item: &Term, plural: &str) -> String {
        let list = item.list();
        let is_usual =
            is_own_condition(item) || self.is_attribute(list) && list.short_path() == "conditions";
        match is_usual {
            true => format!("condition{plural}"),
            false => format!("item{plural} of {}", self.term(list)),
        }
    }

    /// For a search among the resource's own conditions that names their types.
    fn by_type(&mut self, found: &Found, holds: bool) -> Option<String> {
        let item =
            Some(&found.item).filter(|item| is_own_condition(item) && self.item.is_none())?;
        let (wanted, rivals) = (typed(item, &found.wanted)?, typed(item, &found.rivals));
        // A type is listed once, so conditions of one type are no rivals.
        let mut all = wanted.iter().chain(rivals.iter().flatten());
        let is_one_type = all.all(|(types, _)| types.len() == 1 && *types == wanted[0].0);
        let has_rivals = !(found.rivals.is(false) || rivals.is_some() && is_one_type);
        if has_rivals && !(holds && found.is_rivalled()) {
            return None;
        }
        let each = wanted
            .iter()
            .map(|(types, rest)| self.of_type(item, types, rest, holds));
        let text = match &Vec::from_iter(each)[..] {
            [only] => only.clone(),
            each if holds => format!("either {}", each.join(", or ")),
            each => each.join(" and "),
        };
        Some(if has_rivals {
            text + &self.order(found)
        } else {
            text
        })
    }

    fn of_type(&mut self, item: &Term, types: &[String], rest: &Condition, holds: bool) -> String {
        self.tests += 1;
        let (types, mut others, mut status) = (one_of(types), Vec::new(), None);
        for group in rest.groups(true) {
            let whole = Condition::join(true, group.into_iter().cloned());
            let is = values_of(&item.field("status"), &whole).map(|values| one_of(&values));
            let is_not = || Some(none_of(&values_of(&item.field("status"), &whole.not())?));
            match is.or_else(is_not).filter(|_| status.is_none()) {
                Some(values) => status = Some(values),
                None => others.push(whole),
            }
        }
        self.tests += usize::from(status.is_some());
        let others = Some(Condition::join(true, others)).filter(|others| !others.is(true));
        let others = others.map(|others| {
            let text = self.at_item(item, holds, |speaker| speaker.phrase(&others));
            if others.groups(false).len() > 1 {
                format!("({text})")
            } else {
                text
            }
        });
        let subject = if holds {
            the_condition(&types)
        } else {
            format!("no {types} condition")
        };
        match (status, others) {
            (Some(status), None) => format!("{subject} is {status}"),
            (Some(status), Some(others)) if holds => format!("{subject} is {status} and {others}"),
            (Some(status), Some(others)) => format!("{subject} is {status} with {others}"),
            (None, None) if holds => format!("{subject} is there"),
            (None, None) => format!("there is {subject}"),
            (None, Some(others)) if !holds => format!("{subject} has {others}"),
            (None, Some(others)) => match others.strip_prefix("its ") {
                Some(field) => format!("{subject}'s {field}"),
                None => format!("{subject} is there and {others}"),
            },
        }
    }

    fn order(&mut self, found: &Found) -> String {
        let order = if found.end == End::First {
            "before"
        } else {
            "after"
        };
        let rivals = match &self.rival_rows {
            Some((own, rows)) if *own == found => format!("that fits {rows}"),
            _ => format!("with {}", self.of_item(&found.item, &found.rivals)),
        };
        format!(" (listed {order} any {rivals})")
    }
}

fn is_own_condition(item: &Term) -> bool {
    item.list().path() == "status.conditions"
}

/// For each way of a test, the types that it is for and what else it asks. None unless each has types.
fn typed(item: &Term, test: &Condition) -> Option<Vec<(Vec<String>, Condition)>> {
    let way = |way: &Condition| {
        let mut rest = way.parts(true).to_vec();
        let types = |(at, part)| Some((at, values_of(&item.field("type"), part)?));
        let (at, types) = rest.iter().enumerate().find_map(types)?;
        rest.remove(at);
        Some((types, Condition::join(true, rest)))
    };
    super::alternatives(test).iter().map(way).collect()
}

/// If all that a test says is that a field has one of some texts: their words.
fn values_of(field: &Term, test: &Condition) -> Option<Vec<String>> {
    let value = |part: &Condition| match part.as_match(true)? {
        (own, Constant::Text(text)) if own == field => Some(word(&(**text).into())),
        _ => None,
    };
    test.parts(false).iter().map(value).collect()
}
