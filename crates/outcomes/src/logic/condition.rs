//! A statement about the resource, with its negations at the leaves.

use std::collections::HashSet;
use std::rc::Rc;

use super::shared::Shared;
use super::{Constant, End, Kind, Term};
use crate::Refusal;

pub type Condition = Shared<Shape>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// That an atom holds, or that it does not.
    Is(Atom, bool),
    /// True if it is empty.
    All(Vec<Condition>),
    /// False if it is empty.
    Any(Vec<Condition>),
}

/// Only `Equal` can hold of what is not set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Set(Term),
    /// Set, and not false.
    Truthy(Term),
    /// A list, a map or a text that is not empty.
    Filled(Term),
    /// A constant comes second.
    Equal(Term, Term),
    Below(Term, Term),
    AtMost(Term, Term),
    /// A text has this part: anywhere, or at its start, its end or both.
    Contains(Term, Rc<str>, [bool; 2]),
    Found(Found),
    /// A test that was not understood. The number keeps it apart from every other.
    Unknown(usize, Rc<Refusal>),
}

/// Going through a list from one end, a wanted item comes up before any rival that is not wanted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Found {
    pub item: Term,
    pub end: End,
    pub wanted: Condition,
    /// If false, this only says that a wanted item exists.
    pub rivals: Condition,
}

impl Found {
    /// If what is wanted is a narrower kind of rival: what narrows it.
    pub fn narrowed(&self) -> Option<Condition> {
        let (wanted, rivals) = (self.wanted.parts(true), self.rivals.parts(true));
        let further = wanted.iter().filter(|part| !rivals.contains(part)).cloned();
        rivals
            .iter()
            .all(|part| wanted.contains(part))
            .then(|| Condition::join(true, further))
    }

    /// Whether items of two kinds compete to come first.
    pub fn is_rivalled(&self) -> bool {
        !self.rivals.is(false) && self.narrowed().is_none()
    }
}

impl Atom {
    pub fn terms(&self) -> Vec<&Term> {
        use Atom::*;
        match self {
            Set(a) | Truthy(a) | Filled(a) | Contains(a, ..) => vec![a],
            Equal(a, b) | Below(a, b) | AtMost(a, b) => vec![a, b],
            Found(found) => vec![found.item.list()],
            Unknown(..) => Vec::new(),
        }
    }

    fn tests(&self) -> Vec<&Condition> {
        match self {
            Atom::Found(found) => vec![&found.wanted, &found.rivals],
            _ => Vec::new(),
        }
    }

    /// With each of its children changed.
    pub fn rebuild(
        &self,
        term: &mut dyn FnMut(&Term) -> Term,
        test: &mut dyn FnMut(&Condition) -> Condition,
    ) -> Condition {
        use Atom::*;
        Condition::of(match self {
            Set(a) => Set(term(a)),
            Truthy(a) => Truthy(term(a)),
            Filled(a) => Filled(term(a)),
            Equal(a, b) => Equal(term(a), term(b)),
            Below(a, b) => Below(term(a), term(b)),
            AtMost(a, b) => AtMost(term(a), term(b)),
            Contains(a, part, ends) => Contains(term(a), part.clone(), *ends),
            Found(found) => {
                let (wanted, rivals) = (test(&found.wanted), test(&found.rivals));
                return Condition::found(&term(&found.item), found.end, wanted, rivals);
            }
            Unknown(..) => self.clone(),
        })
    }
}

impl Condition {
    fn new(shape: Shape) -> Condition {
        let sizes: Vec<_> = match &shape {
            Shape::Is(atom, _) => {
                let terms = atom.terms().into_iter().map(Term::size);
                terms
                    .chain(atom.tests().into_iter().map(Condition::size))
                    .collect()
            }
            Shape::All(parts) | Shape::Any(parts) => parts.iter().map(Condition::size).collect(),
        };
        Shared::with_parts(shape, sizes.into_iter())
    }

    pub fn always(holds: bool) -> Condition {
        Condition::join(holds, [])
    }

    /// Whether it is this constant.
    pub fn is(&self, constant: bool) -> bool {
        self.parts(constant).is_empty()
    }

    /// A test of the first item that is ready becomes a search for one that is ready and passes.
    pub fn of(atom: Atom) -> Condition {
        if let Some(folded) = atom.folded() {
            return folded;
        }
        let picked = atom.terms().into_iter().find_map(picked_in).cloned();
        let literal = Condition::new(Shape::Is(atom, true));
        let Some((picked, Kind::Picked(own, end, among))) = picked.as_ref().zip(picked.as_deref())
        else {
            return literal;
        };
        let mut item = own.clone();
        while let Kind::Item(list, depth) = &*item
            && literal.has_term(&|term| term.mentions(&item))
        {
            item = Term::new(Kind::Item(list.clone(), depth + 1));
        }
        let among = among.replace(own, &item);
        Condition::found(
            &item,
            *end,
            among.and(&literal.replace(picked, &item)),
            among,
        )
    }

    fn has_term(&self, is_it: &dyn Fn(&Term) -> bool) -> bool {
        self.as_literal()
            .is_some_and(|(atom, _)| atom.terms().into_iter().any(is_it))
    }

    pub fn found(item: &Term, end: End, wanted: Condition, rivals: Condition) -> Condition {
        let (end, rivals) = match rivals.is(false) || rivals == wanted {
            _ if wanted.is(false) => return wanted,
            _ if wanted.is(true) => return Condition::of(Atom::Filled(item.list().clone())),
            true => (End::First, Condition::always(false)),
            false => (end, rivals),
        };
        let item = item.clone();
        Condition::of(Atom::Found(Found {
            item,
            end,
            wanted,
            rivals,
        }))
    }

    pub fn exists(item: &Term, wanted: Condition) -> Condition {
        Condition::found(item, End::First, wanted, Condition::always(false))
    }

    pub fn equal(a: &Term, b: &Term) -> Condition {
        Condition::of(Atom::Equal(a.clone(), b.clone()))
    }

    /// All of them, or else any.
    pub fn join(is_all: bool, parts: impl IntoIterator<Item = Condition>) -> Condition {
        let (mut flat, mut seen) = (Vec::new(), HashSet::new());
        for part in parts {
            if part.is(!is_all) {
                return part;
            }
            let new = part
                .parts(is_all)
                .iter()
                .filter(|part| seen.insert((*part).clone()));
            flat.extend(new.cloned());
        }
        match is_all {
            _ if flat.len() == 1 => flat.remove(0),
            true => Condition::new(Shape::All(flat)),
            false => Condition::new(Shape::Any(flat)),
        }
    }

    /// What [`Condition::join`] would make it from.
    pub fn parts(&self, is_all: bool) -> &[Condition] {
        match (&**self, is_all) {
            (Shape::All(parts), true) | (Shape::Any(parts), false) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Its parts, with those together that list the values which one term has, or has not.
    pub fn groups(&self, is_all: bool) -> Vec<Vec<&Condition>> {
        let mut groups: Vec<Vec<&Condition>> = Vec::new();
        for part in self.parts(is_all) {
            let term = part.as_match(!is_all).map(|(term, _)| term);
            let is_like = |group: &&mut Vec<&Condition>| {
                group[0]
                    .as_match(!is_all)
                    .is_some_and(|(own, _)| Some(own) == term)
            };
            match groups.iter_mut().find(is_like) {
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
        }
        groups
    }

    pub fn and(&self, other: &Condition) -> Condition {
        Condition::join(true, [self.clone(), other.clone()])
    }

    pub fn or(&self, other: &Condition) -> Condition {
        Condition::join(false, [self.clone(), other.clone()])
    }

    pub fn not(&self) -> Condition {
        Condition::new(match &**self {
            Shape::Is(atom, holds) => Shape::Is(atom.clone(), !holds),
            Shape::All(parts) => Shape::Any(parts.iter().map(Condition::not).collect()),
            Shape::Any(parts) => Shape::All(parts.iter().map(Condition::not).collect()),
        })
    }

    /// Itself, or else its negation.
    pub fn signed(&self, holds: bool) -> Condition {
        if holds { self.clone() } else { self.not() }
    }

    pub fn as_literal(&self) -> Option<(&Atom, bool)> {
        match &**self {
            Shape::Is(atom, holds) => Some((atom, *holds)),
            _ => None,
        }
    }

    pub fn as_found(&self) -> Option<&Found> {
        match self.as_literal()? {
            (Atom::Found(found), true) => Some(found),
            _ => None,
        }
    }

    /// The term and the constant, if it says that they are equal or, by `holds`, that they are not.
    pub fn as_match(&self, holds: bool) -> Option<(&Term, &Constant)> {
        match self.as_literal()? {
            (Atom::Equal(term, other), sign) if sign == holds => Some((term, other.as_constant()?)),
            _ => None,
        }
    }

    /// With each of its own atoms changed.
    pub fn map(&self, change: &mut dyn FnMut(&Atom) -> Condition) -> Condition {
        match &**self {
            Shape::Is(atom, holds) => change(atom).signed(*holds),
            Shape::All(parts) => Condition::join(true, parts.iter().map(|part| part.map(change))),
            Shape::Any(parts) => Condition::join(false, parts.iter().map(|part| part.map(change))),
        }
    }

    /// The same at every depth, the innermost first. `change` gives None to leave one.
    pub fn map_deep(&self, change: &dyn Fn(&Atom) -> Option<Condition>) -> Condition {
        fn within(term: &Term, change: &dyn Fn(&Atom) -> Option<Condition>) -> Term {
            term.rebuild(&mut |term| within(term, change), &mut |test| {
                test.map_deep(change)
            })
        }
        self.map(&mut |atom| {
            let inner = &mut |test: &Condition| test.map_deep(change);
            change(atom).unwrap_or_else(|| atom.rebuild(&mut |term| within(term, change), inner))
        })
    }

    /// The first thing that `pick` finds in an atom, at any depth.
    pub fn find<T>(&self, pick: &mut dyn FnMut(&Atom) -> Option<T>) -> Option<T> {
        fn within<T>(term: &Term, pick: &mut dyn FnMut(&Atom) -> Option<T>) -> Option<T> {
            let own = term.loop_test().and_then(|(_, test)| test.find(pick));
            own.or_else(|| {
                term.operands()
                    .into_iter()
                    .find_map(|term| within(term, pick))
            })
        }
        match &**self {
            Shape::Is(atom, _) => pick(atom)
                .or_else(|| atom.tests().into_iter().find_map(|test| test.find(pick)))
                .or_else(|| atom.terms().into_iter().find_map(|term| within(term, pick))),
            Shape::All(parts) | Shape::Any(parts) => parts.iter().find_map(|part| part.find(pick)),
        }
    }

    /// Why a part of it is not understood.
    pub fn unknown(&self) -> Option<Refusal> {
        self.find(&mut |atom| match atom {
            Atom::Unknown(_, why) => Some((**why).clone()),
            _ => None,
        })
    }

    /// Whether it may depend on which item a loop around it is at.
    pub fn mentions(&self, item: &Term) -> bool {
        match &**self {
            Shape::Is(Atom::Unknown(..), _) => true,
            Shape::Is(Atom::Found(found), _) if found.item == *item => false,
            Shape::Is(atom, _) => {
                atom.terms().iter().any(|term| term.mentions(item))
                    || atom.tests().iter().any(|test| test.mentions(item))
            }
            Shape::All(parts) | Shape::Any(parts) => parts.iter().any(|part| part.mentions(item)),
        }
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Condition {
        self.map(&mut |atom| match atom {
            Atom::Found(found) if found.item == *old => Condition::of(atom.clone()),
            _ => atom.rebuild(&mut |term| term.replace(old, new), &mut |test| {
                test.replace(old, new)
            }),
        })
    }
}

fn picked_in(term: &Term) -> Option<&Term> {
    let inner = term.operands().into_iter().find_map(picked_in);
    inner.or(matches!(**term, Kind::Picked(..)).then_some(term))
}
