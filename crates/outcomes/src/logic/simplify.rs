//! Leaves out of a condition whatever goes without saying.

use super::{Atom, Condition, Found, Kind, Shape, Solver, Term};

impl Solver {
    /// A condition that means the same wherever those `given` hold.
    pub fn simplify(&mut self, given: &[Condition], condition: &Condition) -> Condition {
        let mut given = given.to_vec();
        let mut simple = condition.clone();
        // Each round can make room for another, but seldom more than twice.
        for _ in 0..5 {
            let simpler = factor(&self.prune(&mut given, &simple));
            if simpler == simple {
                break;
            }
            simple = simpler;
        }
        simple
    }

    fn prune(&mut self, given: &mut Vec<Condition>, condition: &Condition) -> Condition {
        let is_all = match &**condition {
            _ if self.is_spent() => return condition.clone(),
            Shape::Is(..) if !self.allows(given, condition) => return Condition::always(false),
            Shape::Is(..) if self.implies(given, condition) => return Condition::always(true),
            Shape::Is(Atom::Found(found), holds) => {
                return self.prune_found(given, found).signed(*holds);
            }
            Shape::Is(atom, holds) => {
                let term = &mut |term: &Term| self.prune_term(given, term);
                return atom.rebuild(term, &mut Condition::clone).signed(*holds);
            }
            shape => matches!(shape, Shape::All(_)),
        };
        let mut parts = condition.parts(is_all).to_vec();
        let mut beside: Vec<_> = parts.iter().map(|part| part.signed(is_all)).collect();
        let depth = given.len();
        for at in 0..parts.len() {
            if self.is_spent() {
                break;
            }
            given.extend(beside[..at].iter().chain(&beside[at + 1..]).cloned());
            parts[at] = self.prune(given, &parts[at]);
            beside[at] = parts[at].signed(is_all);
            given.truncate(depth);
            if parts[at].is(!is_all) {
                break;
            }
        }
        Condition::join(is_all, parts)
    }

    fn prune_found(&mut self, given: &[Condition], found: &Found) -> Condition {
        let (outer, mut given) = (given, of_each(given, &found.item));
        let wanted = self.simplify(&given, &found.wanted);
        let mut rivals = found.rivals.and(&wanted.not());
        // An item that is known not to come first is no rival.
        for fact in outer.iter().flat_map(|condition| condition.parts(true)) {
            if let Some((Atom::Found(lost), false)) = fact.as_literal()
                && (&lost.item, lost.end) == (&found.item, found.end)
                && !rivals.is(false)
                && self.implies(&given, &lost.rivals.not().or(&wanted).or(&found.rivals))
            {
                rivals = rivals.and(&lost.wanted.not());
            }
        }
        if !self.allows(&given, &rivals) {
            // What is not about the item can be said outside.
            let parts = wanted.parts(true).iter().cloned();
            let (own, other): (Vec<_>, Vec<_>) = parts.partition(|part| part.mentions(&found.item));
            let exists = Condition::exists(&found.item, Condition::join(true, own));
            return Condition::join(true, other).and(&exists);
        }
        given.extend(found.narrowed().is_none().then(|| wanted.not()));
        let rivals = self.simplify(&given, &found.rivals);
        Condition::found(&found.item, found.end, wanted, rivals)
    }

    fn prune_term(&mut self, given: &[Condition], term: &Term) -> Term {
        match &**term {
            Kind::Total(item, test, amount) => {
                let given = of_each(given, item);
                Term::total(
                    item,
                    self.simplify(&given, test),
                    &self.prune_term(&given, amount),
                )
            }
            Kind::Or(field, _) if self.implies(given, &Condition::of(Atom::Set(field.clone()))) => {
                field.clone()
            }
            Kind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.prune_term(given, a), self.prune_term(given, b));
                Term::arithmetic(*operator, &a, &b)
            }
            _ => term.clone(),
        }
    }
}

/// What is known inside a loop, where an item of the same name from outside is out of sight.
fn of_each(given: &[Condition], item: &Term) -> Vec<Condition> {
    let facts = given.iter().flat_map(|condition| condition.parts(true));
    let inside = facts
        .filter(|fact| !fact.mentions(item))
        .map(|fact| match fact.as_literal() {
            Some((Atom::Found(found), false)) if found.item == *item && found.rivals.is(false) => {
                found.wanted.not()
            }
            _ => fact.clone(),
        });
    inside.collect()
}

/// Says once what several parts have in common.
fn factor(condition: &Condition) -> Condition {
    let is_all = match &**condition {
        Shape::Is(..) => return condition.clone(),
        shape => matches!(shape, Shape::All(_)),
    };
    let mut parts: Vec<_> = condition.parts(is_all).iter().map(factor).collect();
    gather(is_all, &mut parts);
    let mut at = 0;
    while at < parts.len() {
        let later = parts.split_off(at + 1);
        let (merged, rest) = merge(is_all, &parts[at], later);
        parts[at] = merged;
        parts.extend(rest);
        at += 1;
    }
    Condition::join(is_all, parts)
}

/// Makes one search of the parts that ask about one item, such as the last that is of some type.
fn gather(is_all: bool, parts: &mut Vec<Condition>) {
    // With what it asks of that item, and whether it holds as a part of an "and".
    let search = |part: &Condition| match part.as_literal()? {
        (Atom::Found(found), holds) if !found.rivals.is(false) => {
            Some((found.clone(), found.narrowed()?, holds == is_all))
        }
        _ => None,
    };
    for at in 0..parts.len() {
        let Some((own, _, true)) = search(&parts[at]) else {
            continue;
        };
        let mut wanted = own.wanted.clone();
        for other in (0..parts.len()).filter(|&other| other != at) {
            if let Some((found, test, holds)) = search(&parts[other])
                && (&found.item, found.end, &found.rivals) == (&own.item, own.end, &own.rivals)
            {
                wanted = wanted.and(&test.signed(holds));
                parts[other] = Condition::always(is_all);
            }
        }
        if wanted != own.wanted {
            parts[at] = Condition::found(&own.item, own.end, wanted, own.rivals).signed(is_all);
        }
    }
    parts.retain(|part| !part.is(is_all));
}

/// A part together with those of the later ones that are like it, and the others.
fn merge(is_all: bool, part: &Condition, later: Vec<Condition>) -> (Condition, Vec<Condition>) {
    let search = |part: &Condition| match part.as_literal()? {
        (Atom::Found(found), holds) if holds != is_all && !found.is_rivalled() => {
            Some(found.clone())
        }
        _ => None,
    };
    if let Some(own) = search(part) {
        let is_like = |other: &Condition| {
            search(other).is_some_and(|other| {
                (other.item, other.end, other.rivals)
                    == (own.item.clone(), own.end, own.rivals.clone())
            })
        };
        let (like, rest): (Vec<_>, _) = later.into_iter().partition(is_like);
        let tests = like.iter().filter_map(search).map(|other| other.wanted);
        let wanted = Condition::join(false, [own.wanted].into_iter().chain(tests));
        let found = Condition::found(&own.item, own.end, factor(&wanted), own.rivals);
        return (found.signed(!is_all), rest);
    }
    let has = |other: &Condition, common: &Condition| other.parts(!is_all).contains(common);
    let sharers = |common: &&Condition| later.iter().filter(|other| has(other, common)).count();
    let own = part.parts(!is_all);
    let Some(common) = own
        .iter()
        .rev()
        .max_by_key(sharers)
        .filter(|common| sharers(common) > 0)
    else {
        return (part.clone(), later);
    };
    let (like, rest): (Vec<_>, _) = later.iter().cloned().partition(|other| has(other, common));
    let without = |other: &Condition| {
        let remainder = other.parts(!is_all).iter().filter(|part| *part != common);
        Condition::join(!is_all, remainder.cloned())
    };
    let varied = factor(&Condition::join(
        is_all,
        [part].into_iter().chain(&like).map(without),
    ));
    let both = match own[0] == *common {
        true => [common.clone(), varied],
        false => [varied, common.clone()],
    };
    (Condition::join(!is_all, both), rest)
}
