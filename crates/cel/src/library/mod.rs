//! The functions, in one table for each library. A signature serves the checker, the dispatch and
//! completion alike.

mod clock;
mod encoders;
mod format;
mod kubernetes;
mod lists;
mod optionals;
mod patterns;
mod re2;
mod standard;
mod strings;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use format::check as check_format;
pub use kubernetes::Opaque;
pub use lists::sorted_by;
pub use patterns::Patterns;

use crate::Environment;
use crate::machine::{Context, Outcome};
use crate::typing::Signature;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Standard,
    Strings,
    Optionals,
    Base64,
    Lists,
    Sets,
    Kubernetes,
    /// `json.encode`.
    Json,
    /// `compareResourceQuantities`.
    QuantityTexts,
    /// `hasConditions`.
    Conditions,
}

const TABLES: [(Library, &[Function]); 18] = [
    (Library::Standard, standard::FUNCTIONS),
    (Library::Standard, clock::FUNCTIONS),
    (Library::Strings, strings::FUNCTIONS),
    (Library::Optionals, optionals::FUNCTIONS),
    (Library::Base64, encoders::BASE64),
    (Library::Lists, lists::FUNCTIONS),
    (Library::Sets, lists::SETS),
    (Library::Kubernetes, kubernetes::lists::FUNCTIONS),
    (Library::Kubernetes, patterns::SEARCHES),
    (Library::Kubernetes, kubernetes::url::FUNCTIONS),
    (Library::Kubernetes, kubernetes::quantity::FUNCTIONS),
    (Library::Kubernetes, kubernetes::network::FUNCTIONS),
    (Library::Kubernetes, kubernetes::formats::FUNCTIONS),
    (Library::Kubernetes, kubernetes::version::FUNCTIONS),
    (Library::Kubernetes, kubernetes::COMPARISONS),
    (Library::QuantityTexts, QUANTITY_TEXTS),
    (Library::Json, JSON),
    (Library::Conditions, CONDITIONS),
];

const QUANTITY_TEXTS: &[Function] = &[function(
    &["compareResourceQuantities(string, string) -> int"],
    kubernetes::quantity::compare_texts,
)];

const JSON: &[Function] = &[function(&["json.encode(dyn) -> string"], encoders::json)];

const CONDITIONS: &[Function] = &[function(&["hasConditions(dyn) -> bool"], |_, args| {
    Ok(args[0]
        .field("conditions")
        .is_some_and(|conditions| !conditions.items().is_empty())
        .into())
})];

/// It is given arguments that fit one of its signatures, with the receiver first.
type Run = fn(&mut Context, &[Value]) -> Outcome;
/// cel-go's cost, from the arguments and the result.
type Cost = fn(&[Value], &Value) -> u64;

pub struct Function {
    /// As [`Signature::all`] reads them.
    pub signatures: &'static [&'static str],
    pub run: Run,
    pub cost: Cost,
    /// If not, it takes arguments of any type and has its own words for the wrong ones.
    pub is_guarded: bool,
}

const fn function(signatures: &'static [&'static str], run: Run) -> Function {
    Function {
        signatures,
        run,
        cost: |_, _| 1,
        is_guarded: true,
    }
}

impl Function {
    const fn costing(self, cost: Cost) -> Function {
        Function { cost, ..self }
    }

    const fn unguarded(self) -> Function {
        Function {
            is_guarded: false,
            ..self
        }
    }
}

pub struct Overload {
    pub library: Library,
    pub signature: Signature,
    /// The signature as it is declared.
    pub text: &'static str,
    pub function: &'static Function,
}

impl Overload {
    pub fn accepts(&self, args: &[Value]) -> bool {
        let parameters = &self.signature.parameters;
        parameters.len() == args.len()
            && (!self.function.is_guarded
                || parameters.iter().zip(args).all(|(p, arg)| p.admits(arg)))
    }
}

static BY_NAME: LazyLock<BTreeMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (library, table) in TABLES {
        for function in table {
            for text in function.signatures {
                for signature in Signature::all(text) {
                    by_name.entry(signature.name).or_default().push(Overload {
                        library,
                        signature,
                        text,
                        function,
                    });
                }
            }
        }
    }
    by_name
});

pub fn overloads(environment: &'static Environment, name: &str) -> Vec<&'static Overload> {
    BY_NAME
        .get(name)
        .into_iter()
        .flatten()
        .filter(|overload| environment.has(overload.library))
        .collect()
}

/// In order.
pub fn names(environment: &'static Environment) -> impl Iterator<Item = &'static str> {
    let is_there = move |overloads: &[Overload]| {
        overloads
            .iter()
            .any(|overload| environment.has(overload.library))
    };
    BY_NAME
        .iter()
        .filter(move |(_, overloads)| is_there(overloads))
        .map(|(name, _)| *name)
}

/// The ways to call a function, for people.
pub fn usages(environment: &'static Environment, name: &str) -> Vec<String> {
    let mut usages: Vec<_> = overloads(environment, name)
        .iter()
        .map(|overload| overload.text.replace("::", "."))
        .collect();
    usages.dedup();
    usages
}

/// A position as a search gives it.
fn found_at(position: Option<usize>) -> Value {
    Value::Int(position.map_or(-1, |position| position as i64))
}

/// The argument that limits how often something is done. Absent or negative, it sets no limit.
fn at_most(count: Option<&Value>) -> usize {
    count
        .and_then(Value::int)
        .and_then(|count| count.try_into().ok())
        .unwrap_or(usize::MAX)
}
