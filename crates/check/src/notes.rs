//! What a run did with the fields that it read, and which ways it took. A search steers by these.

use std::iter::Sum;
use std::rc::Rc;

use healthpad_manifest::{Path, Span, Step};
use serde_json::Value;

use crate::explanation::Explanation;
use crate::probe::Read;
use crate::search::digest;
use crate::vocabulary::{is_conditions, items, last_key, parent};

/// Of the uses in one run, and of the ways.
const MOST_NOTES: usize = 10_000;
/// A count of the check's own tells states apart up to this.
const HIGHEST_COUNT: f64 = 12.0;

/// Names of fields, each with the values that fixed rules look for there. `[]` stands for any list.
pub type Words = &'static [(&'static str, &'static [&'static str])];

/// The start and end of something in a check's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(pub usize, pub usize);

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub uses: Vec<Use>,
    pub ways: Vec<(Site, Way)>,
    /// Whether there were more than are kept.
    pub is_cut: bool,
    /// Whether the run turned on something that `uses` do not tell of.
    pub is_rough: bool,
}

/// A way that a check's text has, whether or not a run can take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub site: Site,
    pub way: Way,
    pub line: u32,
    /// Whether it is a test within a condition, which coverage does not count.
    pub is_part: bool,
    /// The same for the same words, however they are laid out.
    pub text: u64,
}

impl Goal {
    pub fn new(site: Site, way: Way, line: u32, text: &str) -> Goal {
        Goal {
            site,
            way,
            line,
            is_part: false,
            text: digest(&(way, Vec::from_iter(text.split_whitespace()))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Way {
    Ran,
    Held,
    Failed,
    /// The check compared a count of its own, which stood at this.
    Counted(u8),
}

#[derive(Clone, Debug)]
pub struct Use {
    pub path: Rc<Path>,
    pub site: Site,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The check works only with a value of this shape.
    Is(Shape),
    /// Other shapes would work too.
    Seems(Shape),
    Presence,
    Equals(Value),
    /// It is ordered against this number.
    Near(i64),
    /// It is matched with a pattern that this text fits.
    Resembles(String),
    /// Its length is compared with this.
    Length(usize),
    /// It goes into arithmetic.
    Computed,
    /// It is turned into a number or a text, so it may be either.
    Retyped,
    /// The check goes through all that it holds.
    Walked,
    /// It is compared with another field, or with a `value` made from that.
    Against {
        other: Rc<Path>,
        value: Value,
    },
}

/// Where uses disagree, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Flag,
    Text,
    /// A number in a text.
    Numeral,
    Number,
    Time,
    Map,
    List,
}

/// The field that a value was made from, and how.
pub type Origin = Option<(Rc<Path>, Made)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made {
    Itself,
    /// Into another type or letter case, or by arithmetic.
    Converted,
    Length,
    TypeName,
    /// It is one of the keys of that map.
    Key,
}

/// One side of a comparison.
pub struct Operand<'a> {
    pub origin: &'a Origin,
    /// None for anything but a scalar or null.
    pub value: Option<Value>,
}

impl From<&Span> for Site {
    fn from(span: &Span) -> Site {
        Site(span.start, span.end)
    }
}

impl Way {
    pub fn of(held: bool) -> Way {
        if held { Way::Held } else { Way::Failed }
    }
}

impl Shape {
    pub fn of(value: &Value) -> Option<Shape> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Shape::Flag,
            Value::Number(_) => Shape::Number,
            Value::String(_) => Shape::Text,
            Value::Array(_) => Shape::List,
            Value::Object(_) => Shape::Map,
        })
    }

    /// Whether a field of this shape can hold a value.
    pub(crate) fn suits(self, value: &Value) -> bool {
        match self {
            Shape::Numeral | Shape::Time => value.is_string(),
            shape => Shape::of(value) == Some(shape),
        }
    }

    /// By the name of a type in Lua or in a CRD.
    pub(crate) fn named(name: &str) -> Option<Shape> {
        Some(match name {
            "boolean" => Shape::Flag,
            "string" => Shape::Text,
            "integer" | "number" => Shape::Number,
            "array" => Shape::List,
            "object" | "table" => Shape::Map,
            _ => return None,
        })
    }
}

impl Notes {
    pub fn way(&mut self, site: Site, way: Way) {
        self.is_cut |= self.ways.len() >= MOST_NOTES;
        self.ways.extend((!self.is_cut).then_some((site, way)));
    }

    pub fn field(&mut self, site: Site, path: &Rc<Path>, test: Test) {
        self.is_cut |= self.uses.len() >= MOST_NOTES;
        if !self.is_cut && !path.0.is_empty() {
            let path = path.clone();
            self.uses.push(Use { path, site, test });
        }
    }

    /// Notes a use of a value that is a field's very own.
    pub fn itself(&mut self, site: Site, origin: &Origin, test: Test) {
        if let Some((path, Made::Itself)) = origin {
            self.field(site, path, test);
        }
    }

    /// The same for one that may have been converted on its way.
    pub fn content(&mut self, site: Site, origin: &Origin, test: Test) {
        if let Some((path, Made::Itself | Made::Converted)) = origin {
            self.field(site, path, test);
        }
    }

    pub fn compared(&mut self, site: Site, [a, b]: [&Operand; 2], is_ordered: bool) {
        for (one, other) in [(a, b), (b, a)] {
            let [count, limit] = [one, other].map(|it| it.value.as_ref().and_then(Value::as_f64));
            match (one.origin, count.zip(limit)) {
                (Some((path, Made::Key)), _) => {
                    if let Some(Value::String(key)) = &other.value {
                        let named = Rc::new(path.join(Step::Key(key.clone())));
                        self.field(site, &named, Test::Presence);
                    }
                }
                (Some((path, made)), _) => {
                    for test in tests(*made, other, is_ordered) {
                        self.field(site, path, test);
                    }
                }
                (None, Some((count, limit))) if other.origin.is_none() => {
                    let count = count.min(limit + 1.0).min(HIGHEST_COUNT);
                    self.is_rough |= limit > HIGHEST_COUNT && limit.is_finite();
                    self.way(site, Way::Counted(count as u8));
                }
                _ => {}
            }
        }
    }

    /// Fixed rules leave no trace. They name the fields that decided, which they compare with each other.
    pub(crate) fn of_rules(
        why: &Explanation,
        reads: &[Read],
        resource: &Value,
        words: Words,
    ) -> Notes {
        const MOST_COMPARED: usize = 4;
        let mut notes = Notes::default();
        let site = Site(digest(&why.sentence) as u32 as usize, 0);
        notes.way(site, Way::Ran);
        notes.is_rough = true;
        let mut paths: Vec<_> = reads.iter().map(|read| read.path.clone()).collect();
        for list in reads.iter().filter(|read| is_conditions(&read.path)) {
            for index in 0..list.path.find(resource).map_or(0, |list| items(list).len()) {
                let item = list.path.join(Step::Index(index));
                paths.extend(["type", "status"].map(|key| item.join(Step::Key(key.into()))));
            }
        }
        for path in paths.into_iter().map(Rc::new) {
            let named = words.iter().filter(|(key, _)| *key == last_key(&path));
            for &word in named.flat_map(|(_, values)| *values) {
                let test = match word {
                    "[]" => Test::Is(Shape::List),
                    word => Test::Equals(word.into()),
                };
                notes.field(site, &path, test);
            }
        }
        let deciding = why.reads.iter().take(why.deciding.min(MOST_COMPARED));
        for (one, other) in deciding
            .clone()
            .flat_map(|a| deciding.clone().map(move |b| (a, b)))
        {
            let value = other.path.find(resource).cloned().unwrap_or_default();
            let is_revision = |path: &Path| last_key(path).ends_with("Revision");
            let are_revisions = is_revision(&one.path) && parent(&one.path) == parent(&other.path);
            if one.path != other.path && (value.is_number() || are_revisions) {
                let other = Rc::new(other.path.clone());
                notes.field(
                    site,
                    &Rc::new(one.path.clone()),
                    Test::Against { other, value },
                );
            }
        }
        notes
    }
}

impl Sum for Notes {
    fn sum<I: Iterator<Item = Notes>>(all: I) -> Notes {
        all.fold(Notes::default(), |mut sum, notes| {
            sum.uses.extend(notes.uses);
            sum.ways.extend(notes.ways);
            sum.is_cut |= notes.is_cut;
            sum.is_rough |= notes.is_rough;
            sum
        })
    }
}

/// What it tells of a field that a value `made` from it is compared with `other`.
fn tests(made: Made, other: &Operand, is_ordered: bool) -> Vec<Test> {
    let Some(value) = other.value.clone() else {
        return Vec::new();
    };
    let (shape, number) = (Shape::of(&value), value.as_f64());
    let test = match (made, other.origin) {
        (Made::Length, _) => return Vec::from_iter(number.map(|n| Test::Length(n as usize))),
        (Made::TypeName, _) => {
            let shape = value.as_str().and_then(Shape::named);
            let unlike = match shape {
                Some(Shape::Text) => Value::from(1),
                _ => "other".into(),
            };
            let tests = shape.map(|shape| [Test::Seems(shape), Test::Equals(unlike)]);
            return tests.into_iter().flatten().collect();
        }
        (_, Some((other, Made::Itself | Made::Converted))) => {
            let other = other.clone();
            return vec![Test::Against { other, value }];
        }
        _ if value.is_null() => Test::Presence,
        _ => match number.filter(|_| is_ordered) {
            Some(number) if number.fract() != 0.0 => {
                return vec![
                    Test::Is(Shape::Number),
                    Test::Near(number as i64),
                    Test::Equals(value),
                ];
            }
            Some(number) => Test::Near(number as i64),
            None => match value.as_str().filter(|_| made == Made::Converted) {
                // It may have been brought into one letter case.
                Some(text) => {
                    let others = [text.to_uppercase(), text.to_lowercase()].into_iter();
                    let others = others.filter(|it| it != text).map(Test::Resembles);
                    return [Test::Equals(value.clone())]
                        .into_iter()
                        .chain(others)
                        .collect();
                }
                None => Test::Equals(value),
            },
        },
    };
    let evidence = shape.filter(|_| made == Made::Itself).map(Test::Is);
    evidence.into_iter().chain([test]).collect()
}
