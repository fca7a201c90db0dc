//! What a script's variables hold, for every resource at once.

use std::collections::BTreeMap;
use std::rc::Rc;

use healthpad_lua::syntax::LocalId;

use crate::Refusal;
use crate::logic::{Choice, Condition, Constant, Term};

/// Past these, a value is no longer followed. That matters only if the status depends on it.
const MAX_CASES: usize = 300;
pub const MAX_SIZE: usize = 20_000;

const LIBRARY: &[&str] = &[
    "_G",
    "assert",
    "coroutine",
    "dofile",
    "error",
    "getfenv",
    "getmetatable",
    "io",
    "ipairs",
    "load",
    "loadstring",
    "math",
    "next",
    "os",
    "pairs",
    "pcall",
    "print",
    "rawequal",
    "rawget",
    "rawset",
    "require",
    "select",
    "setfenv",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "unpack",
    "xpcall",
];

pub type Value = Choice<Leaf>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Leaf {
    /// With the line that chose it, if it may become the status.
    Term(Term, Option<u32>),
    Table(usize),
    Function(usize),
    /// Such as `table` or `table.insert`.
    Library(Rc<str>),
    /// The index or key of an item.
    KeyOf(Term, u32),
    /// What a variable held after the items before this one, plus an amount.
    Carried(Rc<Carried>, Term),
    Unknown(Unknown),
}

/// A variable that a loop changes.
#[derive(Debug, PartialEq, Eq)]
pub struct Carried {
    pub item: Term,
    pub place: Place,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub why: Rc<Refusal>,
    /// Whether it is sure to be neither nil nor false.
    pub is_truthy: bool,
}

/// As good as one another, because each test of one is an atom of its own.
impl PartialEq for Unknown {
    fn eq(&self, other: &Unknown) -> bool {
        self.is_truthy == other.is_truthy
    }
}

impl Eq for Unknown {}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Local(LocalId),
    Global(Rc<str>),
    /// What a function has just returned.
    Result(usize),
    Field(usize, Key),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// Every table has this.
    Length,
    /// What any key holds that is not listed.
    Other,
    Position(usize),
    Name(Rc<str>),
}

#[derive(Clone, Default)]
pub struct State(Rc<BTreeMap<Place, Value>>);

impl Leaf {
    pub fn of(term: Term) -> Leaf {
        Leaf::Term(term, None)
    }

    pub fn unknown(why: Refusal, is_truthy: bool) -> Leaf {
        Leaf::Unknown(Unknown {
            why: Rc::new(why),
            is_truthy,
        })
    }

    pub fn as_term(&self) -> Option<&Term> {
        match self {
            Leaf::Term(term, _) => Some(term),
            _ => None,
        }
    }

    /// Why nothing can be said of it, if it is used on a line in a way that is not understood.
    pub fn why(&self, line: u32) -> Refusal {
        match self {
            Leaf::Unknown(unknown) => (*unknown.why).clone(),
            Leaf::Carried(carried, _) => Refusal::at(
                carried.line,
                "what this loop does with an item depends on the items before it",
            ),
            Leaf::KeyOf(_, line) => Refusal::at(
                *line,
                "the status depends on the index or key of an item of this loop",
            ),
            _ => Refusal::at(line, "a value is used in a way that does not fit its type"),
        }
    }
}

impl Value {
    pub fn term(term: Term) -> Value {
        Choice::only(Leaf::of(term))
    }

    pub fn nil() -> Value {
        Value::term(Term::constant(Constant::Nil))
    }

    pub fn unknown(why: Refusal, is_truthy: bool) -> Value {
        Choice::only(Leaf::unknown(why, is_truthy))
    }

    pub fn boolean(holds: &Condition) -> Value {
        let [yes, no] =
            [true, false].map(|value| Value::term(Term::constant(Constant::Bool(value))));
        Choice::either(holds, &yes, &no)
    }

    pub fn as_term(&self) -> Option<&Term> {
        self.as_only()?.as_term()
    }

    pub fn size(&self) -> usize {
        let size = |(when, leaf): &(Condition, Leaf)| match leaf {
            Leaf::Term(term, _) | Leaf::Carried(_, term) => when.size().saturating_add(term.size()),
            _ => when.size(),
        };
        self.cases().iter().map(size).fold(0, usize::saturating_add)
    }

    pub fn bounded(self, line: u32) -> Value {
        match self.cases().len() > MAX_CASES || self.size() > MAX_SIZE {
            true => Value::unknown(Refusal::too_large(line), false),
            false => self,
        }
    }
}

impl State {
    pub fn get(&self, place: &Place) -> Value {
        let other = || match place {
            Place::Field(table, _) => self.0.get(&Place::Field(*table, Key::Other)).cloned(),
            Place::Global(name) if LIBRARY.contains(&&**name) => {
                Some(Choice::only(Leaf::Library(name.clone())))
            }
            _ => None,
        };
        self.0
            .get(place)
            .cloned()
            .or_else(other)
            .unwrap_or_else(Value::nil)
    }

    pub fn set(&mut self, place: Place, value: Value) {
        Rc::make_mut(&mut self.0).insert(place, value);
    }

    pub fn remove(&mut self, place: &Place) {
        if self.0.contains_key(place) {
            Rc::make_mut(&mut self.0).remove(place);
        }
    }

    /// Whether a local is in scope, or a field's table has been made.
    pub fn has(&self, place: &Place) -> bool {
        match place {
            Place::Local(_) => self.0.contains_key(place),
            Place::Field(table, _) => self.0.contains_key(&Place::Field(*table, Key::Length)),
            _ => true,
        }
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&Place, &Value)> {
        self.0.iter()
    }

    /// The fields of a table that are listed, by position and then by name.
    pub fn fields(&self, table: usize) -> impl Iterator<Item = (&Key, &Value)> {
        let from = self.0.range(Place::Field(table, Key::Position(0))..);
        from.map_while(move |(place, value)| match place {
            Place::Field(own, key) if *own == table => Some((key, value)),
            _ => None,
        })
    }

    /// Also gives the work that it took.
    pub fn either(when: &Condition, then: &State, otherwise: &State, line: u32) -> (State, usize) {
        let (mut merged, mut work) = (otherwise.clone(), 0);
        if Rc::ptr_eq(&then.0, &otherwise.0) {
            return (merged, work);
        }
        let only_otherwise = otherwise
            .0
            .keys()
            .filter(|place| !then.0.contains_key(place));
        for place in then
            .0
            .keys()
            .chain(only_otherwise)
            .filter(|place| then.has(place))
        {
            let (a, b) = (then.get(place), otherwise.get(place));
            work += 1;
            if !otherwise.has(place) {
                merged.set(place.clone(), a);
            } else if a != b {
                let value = Choice::either(when, &a, &b);
                work += value.cases().len() * 4 + when.size();
                merged.set(place.clone(), value.bounded(line));
            }
        }
        (merged, work)
    }
}
