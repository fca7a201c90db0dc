//! The notation in which the library declares its functions.

use super::Type;
use crate::library::Opaque;
use crate::value::Value;

/// One way to call a function.
#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub is_method: bool,
    /// With the receiver first.
    pub parameters: Vec<Type>,
    pub result: Type,
}

const COMPARABLE: [&str; 8] = [
    "int",
    "uint",
    "double",
    "bool",
    "duration",
    "timestamp",
    "string",
    "bytes",
];
const SUMMABLE: [&str; 4] = ["int", "uint", "double", "duration"];

impl Signature {
    /// Reads `name(int) -> bool` or `list(T)::name() -> T`. `T` and `V` are any type. `C` makes a
    /// signature for each type with an order, and `N` for each that can be summed.
    pub fn all(text: &'static str) -> Vec<Signature> {
        let has_word = |word| {
            text.split(|c: char| !c.is_alphanumeric())
                .any(|other| other == word)
        };
        let choices: &[&str] = match () {
            () if has_word("C") => &COMPARABLE,
            () if has_word("N") => &SUMMABLE,
            () => &["dyn"],
        };
        choices
            .iter()
            .map(|choice| Signature::read(text, choice))
            .collect()
    }

    fn read(text: &'static str, choice: &'static str) -> Signature {
        let (call, mut result) = text.split_once(" -> ").expect("a signature has a result");
        let (is_method, mut parameters, call) = match call.split_once("::") {
            Some((mut receiver, call)) => (true, read_types(&mut receiver, choice), call),
            None => (false, Vec::new(), call),
        };
        let (name, mut rest) = call.split_once('(').expect("a signature has parameters");
        parameters.extend(read_types(&mut rest, choice));
        Signature {
            name,
            is_method,
            parameters,
            result: read_types(&mut result, choice).remove(0),
        }
    }
}

/// Reads up to and over a closing parenthesis, or to the end.
fn read_types(rest: &mut &'static str, choice: &'static str) -> Vec<Type> {
    let mut types = Vec::new();
    loop {
        *rest = rest.trim_start_matches([',', ' ']);
        let (word, after) = rest.split_at(rest.find(['(', ')', ',']).unwrap_or(rest.len()));
        if word.is_empty() {
            *rest = after.strip_prefix(')').unwrap_or(after);
            return types;
        }
        *rest = after.strip_prefix('(').unwrap_or(after);
        let inner = if after.starts_with('(') {
            read_types(rest, choice)
        } else {
            Vec::new()
        };
        let word = if matches!(word, "C" | "N") {
            choice
        } else {
            word
        };
        types.push(match word {
            "dyn" => Type::Dyn,
            "T" => Type::Variable(0),
            "V" => Type::Variable(1),
            "duration" => Type::plain(Value::DURATION),
            "timestamp" => Type::plain(Value::TIMESTAMP),
            "optional" => Type::Named(Value::OPTIONAL, inner),
            "Quantity" => Type::plain(Opaque::QUANTITY),
            "URL" => Type::plain(Opaque::URL),
            "Semver" => Type::plain(Opaque::SEMVER),
            "Format" => Type::plain(Opaque::FORMAT),
            "IP" => Type::plain(Opaque::IP),
            "CIDR" => Type::plain(Opaque::CIDR),
            name => Type::Named(name, inner),
        });
    }
}
