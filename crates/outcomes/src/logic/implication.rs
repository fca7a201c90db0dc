//! What plainly follows from an atom. All of it is true, and it need not be all that is.

use super::{Atom, Condition, Constant, Found, Kind, Operator, Shape, Term};

impl Atom {
    /// A plainer way to say it, if there is one.
    pub(super) fn folded(&self) -> Option<Condition> {
        let always = |holds| Some(Condition::always(holds));
        match self {
            Atom::Set(term) | Atom::Truthy(term) => match (&**term, self) {
                (Kind::Constant(Constant::Nil), _) => always(false),
                (Kind::Constant(Constant::Bool(false)), Atom::Truthy(_)) => always(false),
                (Kind::Number(_), Atom::Truthy(_)) => Some(Condition::of(Atom::Set(term.clone()))),
                (Kind::Field(..) | Kind::Number(_), _) => None,
                (Kind::Item(..) | Kind::Picked(..), Atom::Truthy(_)) => None,
                _ => always(true),
            },
            Atom::Equal(a, b) => match (a.as_constant(), b.as_constant()) {
                _ if a == b => always(true),
                (Some(_), Some(_)) => always(false),
                (Some(_), None) => Some(Condition::equal(b, a)),
                (_, Some(Constant::Nil)) => Some(Condition::of(Atom::Set(a.clone())).not()),
                (_, Some(_)) => against_number(a, b.as_number()?, [false, true, false]),
                _ => all_counted(a, b).or_else(|| all_counted(b, a)),
            },
            Atom::Below(a, b) | Atom::AtMost(a, b) => {
                if let Some(plain) = self.without_default() {
                    return Some(plain);
                }
                let or_equal = matches!(self, Atom::AtMost(..));
                match (a.as_number(), b.as_number()) {
                    (Some(a), Some(b)) => always(a < b || or_equal && a == b),
                    _ if a == b && or_equal => Some(Condition::of(Atom::Set(a.clone()))),
                    _ if a == b => always(false),
                    (_, Some(limit)) => against_number(a, limit, [true, or_equal, false]),
                    (Some(limit), _) => against_number(b, limit, [false, or_equal, true]),
                    _ => None,
                }
            }
            Atom::Contains(term, part, ends) => always(contains(term.as_text()?, part, *ends)),
            _ => None,
        }
    }

    /// A comparison with a number needs no default that would fail it anyway.
    fn without_default(&self) -> Option<Condition> {
        let terms = self.terms();
        let (whole, field, default) = terms.iter().find_map(|term| match &***term {
            Kind::Or(field, default) => Some((*term, field, default)),
            _ => None,
        })?;
        let with = |new: &Term| {
            let swap = &mut |term: &Term| if term == whole { new } else { term }.clone();
            self.rebuild(swap, &mut Condition::clone)
        };
        let has_number = terms.iter().any(|term| term.as_number().is_some());
        (has_number && with(default).is(false)).then(|| with(field))
    }

    /// Given that this holds, whether another must hold or cannot.
    pub(super) fn decides(&self, other: &Atom) -> Option<bool> {
        use Atom::*;
        match (self, other) {
            _ if self == other => Some(true),
            (Equal(a, own), Truthy(b)) if a == b && own.as_constant().is_some() => {
                Some(own.as_constant() != Some(&Constant::Bool(false)))
            }
            (Truthy(a), Truthy(b)) => is_within(a, b).then_some(true),
            (Set(a), Truthy(b)) => (a != b && is_within(a, b)).then_some(true),
            (Found(found), Filled(list)) if found.item.list() == list => Some(true),
            (_, Set(term) | Truthy(term)) => self.needs(term).then_some(true),
            (_, Filled(term)) => {
                let is_inside = |own: &Term| own != term && is_within(own, term);
                self.needed().into_iter().any(is_inside).then_some(true)
            }
            (Equal(a, own), _) if own.as_constant().is_some() && other.terms().contains(&a) => {
                let known = other.rebuild(
                    &mut |term| if term == a { own } else { term }.clone(),
                    &mut Condition::clone,
                );
                [true, false].into_iter().find(|holds| known.is(*holds))
            }
            (Equal(a, b), Equal(c, d)) if (a, b) == (d, c) => Some(true),
            (Below(a, b), AtMost(c, d)) if (a, b) == (c, d) => Some(true),
            (Below(a, b), Equal(c, d)) if (a, b) == (c, d) => Some(false),
            (Below(a, b), Equal(c, d) | Below(c, d) | AtMost(c, d)) if (a, b) == (d, c) => {
                Some(false)
            }
            (Found(a), Found(b)) if a.item == b.item => a.decides(b),
            _ => None,
        }
    }

    /// The terms that are set if it holds.
    pub fn needed(&self) -> Vec<&Term> {
        match self {
            Atom::Equal(_, other) if other.as_constant().is_none() => Vec::new(),
            _ => self.terms(),
        }
    }

    fn needs(&self, term: &Term) -> bool {
        self.needed().into_iter().any(|own| is_within(own, term))
    }
}

impl Found {
    fn decides(&self, other: &Found) -> Option<bool> {
        if other.rivals.is(false) {
            return entails(&self.wanted, &other.wanted).then_some(true);
        }
        // Each would have to come before the other.
        let are_rivals = self.end == other.end
            && entails(&self.wanted, &other.rivals)
            && entails(&other.wanted, &self.rivals)
            && entails(&self.wanted, &other.wanted.not());
        are_rivals.then_some(false)
    }
}

pub fn contains(text: &str, part: &str, ends: [bool; 2]) -> bool {
    match ends {
        [true, true] => text == part,
        [true, false] => text.starts_with(part),
        [false, true] => text.ends_with(part),
        [false, false] => text.contains(part),
    }
}

/// Whether `outer` is set whenever `term` is.
pub fn is_within(term: &Term, outer: &Term) -> bool {
    term == outer
        || match &**term {
            Kind::Or(..) | Kind::Total(..) | Kind::Picked(..) => false,
            // Zero for a map that is not there, where a loop counted.
            Kind::Length(_) => false,
            Kind::Field(inner, _) => is_within(inner, outer),
            _ => term.operands().iter().any(|inner| is_within(inner, outer)),
        }
}

fn entails(a: &Condition, b: &Condition) -> bool {
    match (&**a, &**b) {
        _ if a == b => true,
        (_, Shape::All(parts)) => parts.iter().all(|b| entails(a, b)),
        (Shape::Any(parts), _) => parts.iter().all(|a| entails(a, b)),
        (Shape::All(parts), _) if parts.iter().any(|a| entails(a, b)) => true,
        (_, Shape::Any(parts)) => parts.iter().any(|b| entails(a, b)),
        (Shape::Is(a, true), Shape::Is(b, holds)) => a.decides(b) == Some(*holds),
        (Shape::Is(a, false), Shape::Is(b, false)) => b.decides(a) == Some(true),
        _ => false,
    }
}

/// A comparison with a number. `holds` is for a term below, at and above it.
fn against_number(term: &Term, number: f64, holds: [bool; 3]) -> Option<Condition> {
    if let Kind::Arithmetic(Operator::Add, a, b) = &**term
        && let Some((added, rest)) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(added, rest)| Some((added.as_number()?, rest)))
        && some_counted(rest).is_some()
    {
        let number = Term::number(number - added);
        let (rest, at) = (rest.clone(), holds[1]);
        return Some(Condition::of(match holds {
            [true, ..] if at => Atom::AtMost(rest, number),
            [true, ..] => Atom::Below(rest, number),
            [.., true] if at => Atom::AtMost(number, rest),
            [.., true] => Atom::Below(number, rest),
            _ => Atom::Equal(rest, number),
        }));
    }
    let of = |count: f64| holds[usize::from(count >= number) + usize::from(count > number)];
    if number.is_infinite() {
        return Some(Condition::always(of(0.0)));
    }
    // A count is no more than "some" where every count from one up gives the same answer.
    let some = some_counted(term).filter(|_| number <= 1.0 && of(1.0) == of(2.0))?;
    Some(match of(0.0) == of(1.0) {
        true => Condition::always(of(0.0)),
        false => some.signed(of(1.0)),
    })
}

/// For a count, that it is not zero.
fn some_counted(term: &Term) -> Option<Condition> {
    match &**term {
        Kind::Length(list) => Some(Condition::of(Atom::Filled(list.clone()))),
        Kind::Total(item, test, amount) => {
            Some(Condition::exists(item, test.and(&some_counted(amount)?)))
        }
        Kind::Arithmetic(Operator::Add, a, b) => Some(some_counted(a)?.or(&some_counted(b)?)),
        _ => {
            let whole = term.as_number().filter(|n| *n >= 0.0 && n.fract() == 0.0);
            Some(Condition::always(whole? > 0.0))
        }
    }
}

/// That as many items pass a test as there are.
fn all_counted(count: &Term, length: &Term) -> Option<Condition> {
    let (item, test) = count.as_count()?;
    matches!(&**length, Kind::Length(list) if list == item.list())
        .then(|| Condition::exists(item, test.not()).not())
}
