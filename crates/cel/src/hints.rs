//! Advice for the mistakes that we recognise.

use healthpad_manifest::prose::{counted, listed};
use healthpad_manifest::{Path, Step, nearest};

use crate::Environment;
use crate::library::{self, Library};
use crate::machine::{Cause, Context};
use crate::syntax::{Call, Kind, MACROS};
use crate::value::{Key, Value, shorten};

pub const UNWRAP: &str = "This is an optional. Take its value with `.orValue(…)`.";
pub const USE_EXISTS: &str = "To require a matching item, write `list.exists(x, … && …)` in place of `list.filter(x, …).all(x, …)`.";
/// Those of cel-go's extensions that no environment here has, and those that some have.
const NAMESPACES: [&str; 10] = [
    "base64", "cel", "format", "json", "lists", "math", "optional", "regex", "sets", "strings",
];

/// `text` is the part of the expression that failed.
pub(crate) fn for_failure(
    context: &Context,
    cause: &Cause,
    text: &str,
    variables: Option<&Value>,
) -> Option<String> {
    let environment = context.environment;
    match cause {
        Cause::Absent { container, key } => Some(absent(environment, container, key, text)),
        Cause::Variable(name) => Some(unknown_variable(environment, name, keys(variables?))),
        Cause::Operands(types) => operand_types(types),
        Cause::Arguments(name) => usage(environment, name),
        Cause::Explained(hint) => Some(hint.clone()),
        Cause::CostLimit => Some(format!(
            "{environment} lets one expression cost {}. A loop inside a loop is the usual cause.",
            with_commas(context.cost_limit)
        )),
        Cause::Other | Cause::OurLimit => None,
    }
}

fn with_commas(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1_000),
    }
}

fn absent(environment: &'static Environment, container: &Value, key: &Value, text: &str) -> String {
    let path = container.place().map(|place| path_text(&place.path()));
    let owner = match path.as_deref() {
        Some("") => "The object".into(),
        Some(path) => format!("`{path}`"),
        None => format!("`{}`", shorten(container)),
    };
    let name = shorten(key.go_text());
    let (fact, remedy) = match container {
        Value::List(list) => {
            let fact = format!(
                "{owner} has {}, and they count from 0.",
                counted(list.items.len(), "item")
            );
            return fact + " Test its `size()` first, or search it with `exists()`.";
        }
        Value::Map(_) => (
            format!("{owner} has no field `{name}`."),
            did_you_mean(&name, keys(container)),
        ),
        _ => (
            format!("What should hold `{name}` is {owner}, not a map."),
            None,
        ),
    };
    let remedy = remedy.unwrap_or_else(|| match text.strip_suffix(&name).and_then(|rest| rest.strip_suffix('.')) {
        Some(before) if environment.has(Library::Optionals) => {
            let before = shorten(before);
            format!("If it can be absent, test `has({before}.{name})` first, or write `{before}.?{name}.orValue(…)`.")
        }
        Some(_) => format!("If it can be absent, test `has({})` first.", shorten(text)),
        None => format!("If it can be absent, test `{} in …` first.", shorten(key)),
    });
    format!("{fact} {remedy}")
}

fn keys(map: &Value) -> impl Iterator<Item = &str> {
    let entries = if let Value::Map(map) = map {
        Some(&map.entries)
    } else {
        None
    };
    entries.into_iter().flatten().filter_map(|(key, _)| {
        if let Key::String(name) = key {
            Some(&**name)
        } else {
            None
        }
    })
}

pub(crate) fn unknown_variable<'a>(
    environment: &'static Environment,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> String {
    let declared = environment
        .variables
        .iter()
        .find(|known| known.name == name);
    if let Some(hint) = foreign_word(name).or_else(|| declared?.when_unset) {
        return hint.into();
    }
    match (name, environment.object) {
        ("now", _) => format!("{environment} has no `now`: a check cannot read the clock."),
        ("self" | "object" | "obj", Some(object)) => format!("{environment} calls the live object `{object}`."),
        ("self" | "object" | "obj", None) => format!("{environment} has no `{name}`. Start from a top-level field, as in `status.phase`."),
        ("status" | "spec" | "metadata" | "kind" | "apiVersion" | "data", Some(object)) => format!("Write `{object}.{name}`."),
        _ if NAMESPACES.contains(&name) => format!("This function of `{name}` is not one that {environment} has."),
        (_, object) => did_you_mean(name, known).unwrap_or_else(|| match object {
            Some(object) => format!("The live object is `{object}`. A string needs quotes: `'{name}'`."),
            None if name == "status" => format!("The object has no `status` yet. {environment} cannot test for a top-level field, not even with `has()` or `.?`."),
            None => format!("{environment}'s variables are the object's top-level fields, and it has no `{name}`. A string needs quotes."),
        }),
    }
}

/// Whether a call looks like one into a library, as `math.abs(x)` does.
pub(crate) fn is_namespaced(call: &Call) -> bool {
    namespace(call).is_some()
}

fn namespace(call: &Call) -> Option<&str> {
    match &call.args.first().filter(|_| call.is_method)?.kind {
        Kind::Name(name) if NAMESPACES.contains(&&**name) || &**name == "ip" => Some(name),
        _ => None,
    }
}

pub(crate) fn unknown_function(environment: &'static Environment, call: &Call) -> String {
    let name = namespace(call).map_or_else(
        || call.name.clone(),
        |namespace| format!("{namespace}.{}", call.name),
    );
    let as_macro = |environment: &'static Environment| {
        MACROS
            .iter()
            .find(|known| known.name == name && environment.has(known.library))
    };
    if let Some(known) = as_macro(environment) {
        return format!("{environment} has only this form: `{}`.", known.usage);
    }
    let has_it = |other: &&&'static Environment| {
        as_macro(other).is_some() || !library::overloads(other, &name).is_empty()
    };
    let others: Vec<_> = environment
        .peers
        .iter()
        .filter(has_it)
        .map(|other| other.to_string())
        .collect();
    if !others.is_empty() {
        return format!(
            "{environment} does not have `{name}`. It exists in {}.",
            others.join(" and ")
        );
    }
    let instead = match &*name {
        "length" | "len" | "count" => Some("size"),
        "toLowerCase" | "lower" | "toLower" => Some("lowerAscii"),
        "toUpperCase" | "upper" | "toUpper" => Some("upperAscii"),
        "any" | "some" => Some("exists"),
        "every" => Some("all"),
        "includes" => Some("in"),
        "toString" | "tostring" => Some("string"),
        _ => None,
    };
    let macros = MACROS
        .iter()
        .filter(|known| environment.has(known.library))
        .map(|known| known.name);
    let advice = instead
        .map(|other| format!("CEL calls it `{other}`."))
        .or_else(|| did_you_mean(&name, library::names(environment).chain(macros)));
    format!(
        "None of {} has `{name}`. {}",
        listed(environment.peers.iter().map(|peer| peer.to_string())),
        advice.unwrap_or_default()
    )
    .trim_end()
    .into()
}

/// How a function that the environment has is called, and where else it takes other arguments.
pub(crate) fn usage(environment: &'static Environment, name: &str) -> Option<String> {
    let quoted = |usages: &[String]| {
        usages
            .iter()
            .map(|usage| format!("`{usage}`"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let here = library::usages(environment, name);
    let mut hint =
        Some(format!("{environment} has {}.", quoted(&here))).filter(|_| !here.is_empty())?;
    for other in environment.peers {
        let mut there = library::usages(other, name);
        there.retain(|usage| !here.contains(usage));
        if !there.is_empty() {
            hint += &format!(" Only {other} has {}.", quoted(&there));
        }
    }
    Some(hint)
}

/// For operands that do not go together, by the names of their types.
pub(crate) fn operand_types(types: &[&str]) -> Option<String> {
    let has = |name| types.contains(&name);
    let numbers = ["int", "uint", "double"]
        .into_iter()
        .filter(|name| has(name))
        .count();
    let hint = match types {
        _ if has(Value::OPTIONAL) => UNWRAP,
        [only] if *only != "bool" => {
            return Some(format!("A value of type `{only}` does not fit here."));
        }
        [_, _] if has("string") && numbers > 0 => {
            "One is a string and the other a number. Convert one with `int(…)`, `double(…)` or `string(…)`."
        }
        [_, _] if has("string") && has("bool") => {
            "One is a string and the other a boolean. In YAML, an unquoted `True` is a boolean, and a condition's status is the string `\"True\"`."
        }
        [_, _] if has("string") && has(Value::TIMESTAMP) => {
            "A time in a resource is a string. Convert it with `timestamp(…)`."
        }
        [_, _] if has("string") && has(Value::DURATION) => {
            "A duration in a resource is a string. Convert it with `duration(…)`."
        }
        [_, _] if numbers > 1 => {
            "CEL does not mix kinds of number here. Convert one with `double(…)` or `int(…)`."
        }
        [_, _] if has("null_type") => "One of these is null. Test it with `!= null` first.",
        [a, b] => {
            return Some(format!(
                "One is of type `{a}`, and the other of type `{b}`."
            ));
        }
        _ => return None,
    };
    Some(hint.into())
}

/// For a word from another language.
pub(crate) fn foreign_word(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" | "AND" => "Write `&&` for \"and\".",
        "or" | "OR" => "Write `||` for \"or\".",
        "not" => "Write `!` for \"not\".",
        "if" | "then" | "else" => "CEL has no `if`. Write `condition ? a : b`.",
        "return" => "An expression needs no `return`.",
        "nil" | "None" => "CEL calls it `null`.",
        "True" | "False" => {
            "Write `true` or `false` for a boolean, and `'True'` or `'False'` for a condition's status."
        }
        _ => return None,
    })
}

pub fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    const MOST_COMPARED: usize = 1_000;
    let meant = nearest(name, known.take(MOST_COMPARED))?;
    Some(format!("Did you mean `{meant}`?"))
}

/// As CEL writes it: `status.conditions[0].type`.
pub fn path_text(path: &Path) -> String {
    let step = |step: &Step| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Key(key) if Step::is_plain_name(key) => format!(".{}", shorten(key)),
        Step::Key(key) => format!("['{}']", shorten(key)),
    };
    path.0
        .iter()
        .map(step)
        .collect::<String>()
        .trim_start_matches('.')
        .into()
}
