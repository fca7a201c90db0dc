//! What is known of each field: from the given resources, their CRD, its name, and the runs so far.

use std::collections::HashMap;
use std::rc::Rc;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use crate::Input;
use crate::notes::{Shape, Test};
use crate::probe::Probe;
use crate::schema::{self, Place, Schema};
use crate::vocabulary::{
    OBSERVED_GENERATION, is_conditions, is_of_condition, is_set_by_api_server, is_within, items,
    last_key, path_of, words,
};

/// So many of the given resources are asked for a field's shape.
const MOST_SAMPLES: usize = 50;
const MOST_TESTS: usize = 200;
const MOST_RELATED: usize = 8;
/// A field with this many tests takes on no further default.
const MOST_DEFAULTS: usize = 12;
/// The keys for a map whose every entry the check goes through.
pub const MADE_UP_KEYS: [&str; 4] = ["first", "second", "third", "fourth"];

pub struct Fields<'a> {
    samples: Vec<&'a Value>,
    schema: Option<&'a Schema>,
    /// By their [`pattern`].
    known: HashMap<Path, Field>,
    /// Those that a system reads itself.
    pub own: Vec<Path>,
    /// How many runs have taught anything.
    pub lessons: usize,
    /// Whether a field has more tests than are kept.
    pub is_full: bool,
    /// Whether a field that [may be either](Self::may_be_either) a number or a text now counts as both.
    pub takes_either: bool,
}

#[derive(Default)]
pub struct Field {
    /// Its shape in a given resource or in the CRD.
    pub declared: Option<Shape>,
    guessed: Option<Shape>,
    evident: Option<Shape>,
    seeming: Option<Shape>,
    is_retyped: bool,
    /// Those that hold no other field's value.
    pub tests: Vec<Test>,
    /// The fields that it is compared with.
    pub related: Vec<Rc<Path>>,
}

impl<'a> Fields<'a> {
    pub fn new(inputs: &[&'a Input]) -> Self {
        let samples = inputs.iter().take(MOST_SAMPLES);
        Fields {
            samples: samples.map(|input| &input.resource).collect(),
            schema: inputs.iter().find_map(|input| input.schema.as_ref()),
            known: HashMap::new(),
            own: Vec::new(),
            lessons: 0,
            is_full: false,
            takes_either: false,
        }
    }

    /// Whether any of it was news.
    pub fn learn(&mut self, probe: &Probe, resource: &Value) -> bool {
        let mut is_news = false;
        for read in &probe.reads {
            is_news |= self.meet(&read.path).1;
        }
        for used in &probe.notes.uses {
            let field = self.meet(&used.path).0;
            is_news |= field.learn(&used.test);
            // The other field is absent, so this is the check's default for it.
            if let Test::Against { other, value } = &used.test
                && !value.is_null()
                && other.find(resource).is_none()
                && field.tests.len() < MOST_DEFAULTS
            {
                let near = value.as_i64().map(Test::Near);
                is_news |= field.learn(&near.unwrap_or_else(|| Test::Equals(value.clone())));
            }
            self.is_full |= field.tests.len() == MOST_TESTS;
        }
        self.lessons += usize::from(is_news);
        is_news
    }

    /// A system may hold a status against the generation before any check runs.
    pub fn learn_own(&mut self, paths: Vec<Path>) {
        for path in paths
            .iter()
            .filter(|it| last_key(it) == OBSERVED_GENERATION)
        {
            let (other, value) = (path_of(&["metadata", "generation"]).into(), Value::Null);
            self.meet(path).0.learn(&Test::Against { other, value });
        }
        self.own.extend(paths);
    }

    fn meet(&mut self, path: &Path) -> (&mut Field, bool) {
        let path = pattern(path);
        let new = (!self.known.contains_key(&path)).then(|| self.unread(&path));
        let is_new = new.is_some();
        let entry = self.known.entry(path);
        (entry.or_insert_with(|| new.unwrap_or_default()), is_new)
    }

    fn unread(&self, path: &Path) -> Field {
        let sample = self.samples.iter().find_map(|it| any_at(it, &path.0));
        let in_schema = self.in_schema(path);
        let declared = in_schema.and_then(|field| Shape::named(field.type_name()));
        Field {
            declared: declared.or(sample.and_then(Shape::of)),
            guessed: guess(path),
            ..Field::default()
        }
    }

    pub fn get(&self, path: &Path) -> Option<&Field> {
        self.known.get(&pattern(path))
    }

    pub fn tests(&self, path: &Path) -> &[Test] {
        self.get(path).map_or(&[], |field| &field.tests)
    }

    /// The values that a field is compared with.
    pub fn named(&self, path: &Path) -> impl Iterator<Item = &Value> + use<'_> {
        self.tests(path).iter().filter_map(|test| match test {
            Test::Equals(value) => Some(value),
            _ => None,
        })
    }

    /// Whether a given resource has a value of this shape there, in any item.
    pub fn is_sampled(&self, path: &Path, value: &Value) -> bool {
        let mut found = self.samples.iter().filter_map(|it| any_at(it, &path.0));
        found.any(|sample| Shape::of(sample) == Shape::of(value))
    }

    pub fn in_schema(&self, path: &Path) -> Option<schema::Field<'a>> {
        self.schema?.field(path)
    }

    pub fn shape(&self, path: &Path) -> Shape {
        let shape = match self.get(path) {
            Some(field) => {
                let related = field.related.iter();
                let of_related = related.filter_map(|other| self.get(other)?.firm_shape());
                // A flag is what any field seems to be that stands in a condition.
                let own = field
                    .shape()
                    .filter(|&shape| field.declared.is_some() || shape > Shape::Flag);
                let alone = field.shape().filter(|_| field.related.is_empty());
                own.or(of_related.max()).or(field.firm_shape()).or(alone)
            }
            None => self.unread(path).shape(),
        };
        let is_item = last_key(path).is_empty() || MADE_UP_KEYS.contains(&last_key(path));
        shape.unwrap_or(if is_item { Shape::Map } else { Shape::Text })
    }

    /// Whether a cluster has this field wherever it has the one above it.
    pub fn is_always_set(&self, path: &Path) -> bool {
        is_set_by_api_server(path)
            || is_of_condition(path, "type")
            || is_of_condition(path, "status")
            || self.in_schema(path).is_some_and(|it| it.is_always_set())
    }

    /// Whether a cluster could have a null there.
    pub fn may_be_null(&self, path: &Path) -> bool {
        let key = last_key(path);
        let is_kept = self.schema.is_none_or(|schema| match schema.at(path) {
            Place::Declared(field) => field.is_nullable(),
            Place::Free => true,
            Place::Undeclared { .. } => false,
        });
        let is_named = !key.is_empty() && !MADE_UP_KEYS.contains(&key);
        is_kept && is_named && !is_within(path, "metadata") && !self.is_always_set(path)
    }

    /// Whether a check turns it into a number or a text, and nothing fixes which it is.
    pub fn may_be_either(&self, path: &Path) -> bool {
        let declared = self.in_schema(path).map(|field| field.type_name());
        self.get(path).is_some_and(|field| field.is_retyped)
            && declared.and_then(Shape::named).is_none()
            && !is_within(path, "metadata")
    }

    /// A field that is always set is left out only for a check that asks whether it is there, and
    /// never against its CRD.
    pub fn may_be_absent(&self, path: &Path) -> bool {
        let is_required = || self.in_schema(path).is_some_and(|it| it.is_always_set());
        !self.is_always_set(path) || self.tests(path).contains(&Test::Presence) && !is_required()
    }
}

impl Field {
    fn learn(&mut self, test: &Test) -> bool {
        fn add<T: PartialEq + Clone>(all: &mut Vec<T>, one: &T, most: usize) -> bool {
            let is_new = all.len() < most && !all.contains(one);
            all.extend(is_new.then(|| one.clone()));
            is_new
        }
        let raise = |known: &mut Option<Shape>, shape: &Shape| {
            let is_higher = Some(*shape) > *known;
            *known = Some(*shape).max(*known);
            is_higher
        };
        match test {
            Test::Is(shape) => raise(&mut self.evident, shape),
            Test::Seems(shape) => raise(&mut self.seeming, shape),
            Test::Retyped => {
                self.is_retyped = true;
                false
            }
            Test::Against { other, .. } if self.related.contains(other) => false,
            Test::Against { other, .. } => {
                let is_alike = |known: &Rc<Path>| pattern(known) == pattern(other);
                let most = if self.related.iter().any(is_alike) {
                    MOST_RELATED
                } else {
                    MOST_TESTS
                };
                add(&mut self.related, other, most)
            }
            test => add(&mut self.tests, test, MOST_TESTS),
        }
    }

    /// None for one that only seems to be a flag.
    fn firm_shape(&self) -> Option<Shape> {
        let has_grounds = self.declared.or(self.evident).or(self.guessed).is_some();
        self.shape()
            .filter(|&shape| has_grounds || shape > Shape::Flag)
    }

    fn shape(&self) -> Option<Shape> {
        use Shape::*;
        match (self.declared, self.evident, self.guessed, self.seeming) {
            (None | Some(Text), Some(shape @ (Numeral | Time)), ..) => Some(shape),
            (None | Some(Text), None | Some(Text), Some(Time), _) => Some(Time),
            (Some(shape), ..) | (None, Some(shape), ..) => Some(shape),
            // A text has a length too.
            (.., Some(Text), Some(List)) => Some(Text),
            (.., guessed, seeming) => guessed.max(seeming),
        }
    }
}

/// The one path for all the items of a list.
pub fn pattern(path: &Path) -> Path {
    let first = |step: &Step| match step {
        Step::Index(_) => Step::Index(0),
        Step::Key(key) if MADE_UP_KEYS.contains(&key.as_str()) => Step::Key(MADE_UP_KEYS[0].into()),
        key => key.clone(),
    };
    Path(path.0.iter().map(first).collect())
}

fn any_at<'a>(value: &'a Value, steps: &[Step]) -> Option<&'a Value> {
    match steps {
        [] => Some(value).filter(|value| !value.is_null()),
        [Step::Key(key), rest @ ..] => any_at(value.get(key)?, rest),
        [Step::Index(_), rest @ ..] => {
            let mut first = items(value).iter().take(MOST_SAMPLES);
            first.find_map(|item| any_at(item, rest))
        }
    }
}

/// By the conventions for names.
fn guess(path: &Path) -> Option<Shape> {
    let key = last_key(path);
    let is_below = |name: &str| matches!(&path.0[..], [.., Step::Key(it), _] if it == name);
    match key {
        _ if is_conditions(path) => return Some(Shape::List),
        _ if is_below("annotations") || is_below("labels") => return Some(Shape::Text),
        "metadata" | "spec" | "status" if path.0.len() == 1 => return Some(Shape::Map),
        "annotations" | "labels" => return Some(Shape::Map),
        _ => {}
    }
    let words = words(key);
    Some(match words.last()?.as_str() {
        "at" | "time" | "timestamp" => Shape::Time,
        "count" | "generation" | "replicas" => Shape::Number,
        _ if words.contains(&"number".into()) => Shape::Number,
        "enabled" | "paused" | "suspend" | "suspended" => Shape::Flag,
        "error" | "message" | "name" | "phase" | "reason" | "state" | "type" => Shape::Text,
        _ => return None,
    })
}
