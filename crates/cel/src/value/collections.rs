//! Lists and maps, which remember where they come from.

use std::collections::BTreeMap;
use std::rc::Rc;

use healthpad_manifest::{Path, Step};
use serde_json::Value as Json;

use super::Value;

#[derive(Debug)]
pub struct List {
    pub items: Vec<Value>,
    pub origin: ListOrigin,
    pub(super) extent: Extent,
}

/// cel-go has a Go type for each. A program that looks at a result can tell which.
#[derive(Debug)]
pub enum ListOrigin {
    Object(Rc<Place>),
    Built,
    /// By `+`, from two lists with items.
    Joined,
    Strings,
}

#[derive(Debug)]
pub struct Map {
    pub entries: BTreeMap<Key, Value>,
    pub place: Option<Rc<Place>>,
    pub(super) extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Bool(bool),
    Int(i64),
    Uint(u64),
    /// The bits of a double.
    Double(u64),
    String(Rc<str>),
}

/// A place in the live object.
#[derive(Debug)]
pub enum Place {
    Top,
    Inside(Rc<Place>, Key),
}

#[derive(Debug)]
pub(super) struct Extent {
    pub weight: u64,
    pub depth: u32,
}

impl Extent {
    fn around<'a>(values: impl IntoIterator<Item = &'a Value>) -> Extent {
        values.into_iter().fold(
            Extent {
                weight: 1,
                depth: 1,
            },
            |extent, value| Extent {
                weight: extent.weight.saturating_add(value.weight()),
                depth: extent.depth.max(1 + value.depth()),
            },
        )
    }
}

impl List {
    pub fn value(items: Vec<Value>, origin: ListOrigin) -> Value {
        Value::List(Rc::new(List {
            extent: Extent::around(&items),
            items,
            origin,
        }))
    }
}

impl Map {
    pub fn value(entries: BTreeMap<Key, Value>, place: Option<Rc<Place>>) -> Value {
        let mut extent = Extent::around(entries.values());
        extent.weight = extent
            .weight
            .saturating_add(entries.keys().map(|key| key.value().weight()).sum());
        Value::Map(Rc::new(Map {
            entries,
            place,
            extent,
        }))
    }

    /// A number finds an equal key of any numeric type.
    pub fn find(&self, key: &Value) -> Option<&Value> {
        let exact = self.entries.get(&Key::of(key)?);
        exact.or_else(|| {
            let number = key.whole_number()?;
            let keys = [
                number.try_into().map(Key::Int),
                number.try_into().map(Key::Uint),
            ];
            keys.iter().flatten().find_map(|key| self.entries.get(key))
        })
    }
}

impl Key {
    pub fn of(value: &Value) -> Option<Key> {
        Some(match value {
            Value::Bool(truth) => Key::Bool(*truth),
            Value::Int(number) => Key::Int(*number),
            Value::Uint(number) => Key::Uint(*number),
            Value::Double(number) => Key::Double(number.to_bits()),
            Value::String(text) => Key::String(text.clone()),
            _ => return None,
        })
    }

    pub fn value(&self) -> Value {
        match self {
            Key::Bool(truth) => Value::Bool(*truth),
            Key::Int(number) => Value::Int(*number),
            Key::Uint(number) => Value::Uint(*number),
            Key::Double(bits) => Value::Double(f64::from_bits(*bits)),
            Key::String(text) => Value::String(text.clone()),
        }
    }

    pub fn step(&self) -> Step {
        let value = self.value();
        let index = value
            .whole_number()
            .and_then(|number| number.try_into().ok());
        index.map_or_else(|| Step::Key(value.go_text()), Step::Index)
    }
}

impl Place {
    pub fn path(&self) -> Path {
        match self {
            Place::Top => Path::default(),
            Place::Inside(parent, key) => {
                let mut path = parent.path();
                path.0.push(key.step());
                path
            }
        }
    }
}

impl Value {
    /// The live object.
    pub fn object(json: &Json) -> Value {
        Value::from_json(json, &|| Some(Rc::new(Place::Top)))
    }

    /// `place` is asked only by a list or a map.
    pub fn from_json(json: &Json, place: &dyn Fn() -> Option<Rc<Place>>) -> Value {
        let child = |parent: &Option<Rc<Place>>, key: &Key, json| {
            Value::from_json(json, &|| {
                Some(Rc::new(Place::Inside(parent.clone()?, key.clone())))
            })
        };
        match json {
            Json::Null => Value::Null,
            Json::Bool(truth) => Value::Bool(*truth),
            Json::String(text) => text.as_str().into(),
            Json::Number(number) => match number.as_i64() {
                Some(whole) => Value::Int(whole),
                None => Value::Double(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::Array(items) => {
                let place = place();
                let items = (0..)
                    .zip(items)
                    .map(|(index, item)| child(&place, &Key::Int(index), item));
                List::value(
                    items.collect(),
                    place.map_or(ListOrigin::Built, ListOrigin::Object),
                )
            }
            Json::Object(fields) => {
                let place = place();
                let entry = |(name, field): (&String, _)| {
                    let key = Key::String(name.as_str().into());
                    let value = child(&place, &key, field);
                    (key, value)
                };
                Map::value(fields.iter().map(entry).collect(), place)
            }
        }
    }

    pub fn whole_number(&self) -> Option<i128> {
        match *self {
            Value::Int(number) => Some(number.into()),
            Value::Uint(number) => Some(number.into()),
            Value::Double(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        }
    }
}
