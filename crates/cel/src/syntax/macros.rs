//! Calls that are not functions: `has` and the loops.

use super::{Call, Expr, Issue, Kind, Loop, Macro};
use crate::Environment;
use crate::library::Library;

pub struct Definition {
    pub name: &'static str,
    pub library: Library,
    pub usage: &'static str,
    pub about: &'static str,
    /// None for `has`.
    kind: Option<Macro>,
    /// The nodes that cel-go's expansion adds, which shift the numbers of all later ones.
    added_nodes: usize,
}

const fn define(
    (name, library): (&'static str, Library),
    (kind, added_nodes): (Option<Macro>, usize),
    usage: &'static str,
    about: &'static str,
) -> Definition {
    Definition {
        name,
        library,
        usage,
        about,
        kind,
        added_nodes,
    }
}

#[rustfmt::skip]
pub static MACROS: [Definition; 9] = [
    define(("has", Library::Standard), (None, 1), "has(a.b) -> bool", "Whether `a` has the field `b`. `a` itself must exist."),
    define(("all", Library::Standard), (Some(Macro::All), 7), "list.all(x, condition) -> bool", "Whether every item passes. True for an empty list."),
    define(("exists", Library::Standard), (Some(Macro::Exists), 8), "list.exists(x, condition) -> bool", "Whether some item passes."),
    define(("exists_one", Library::Standard), (Some(Macro::ExistsOne), 11), "list.exists_one(x, condition) -> bool", "Whether exactly one item passes."),
    define(("map", Library::Standard), (Some(Macro::Map), 7), "list.map(x, value) -> list", "A value for each item."),
    define(("filter", Library::Standard), (Some(Macro::Filter), 9), "list.filter(x, condition) -> list", "The items that pass."),
    define(("sortBy", Library::Lists), (Some(Macro::SortBy), 15), "list.sortBy(x, key) -> list", "The items in the order of their keys."),
    define(("optMap", Library::Optionals), (Some(Macro::OptMap), 12), "optional.optMap(x, value) -> optional", "Changes the value, if there is one."),
    define(("optFlatMap", Library::Optionals), (Some(Macro::OptFlatMap), 11), "optional.optFlatMap(x, optional) -> optional", "Replaces the optional, if it has a value."),
];

/// The call as a macro if it is one, and the nodes that cel-go adds for it.
pub fn expand(call: Call, environment: &'static Environment) -> Result<(Kind, usize), Issue> {
    let fits = |known: &&Definition| {
        let arity = match (known.kind, call.is_method) {
            (None, false) => 1..=1,
            (Some(Macro::Map), true) => 3..=4,
            (Some(_), true) => 3..=3,
            _ => return false,
        };
        known.name == call.name
            && environment.has(known.library)
            && arity.contains(&call.args.len())
    };
    let Some(known) = MACROS.iter().find(fits) else {
        return Ok((Kind::Call(call), 0));
    };
    let mut args = call.args;
    let last = args.remove(args.len() - 1);
    let Some(name) = known.kind else {
        return Ok((presence_test(last)?, known.added_nodes));
    };
    let range = args.remove(0);
    let variable = args.remove(0);
    let guard = args.pop();
    if name == Macro::SortBy && matches!(range.kind, Kind::Literal(_) | Kind::Map(_)) {
        let message = "sortBy can only be applied to a list, identifier, comprehension, call or select expression";
        return Err(Issue::about(&range, message));
    }
    let variable = match &variable.kind {
        Kind::Name(word) if &**word != "__result__" => word.clone(),
        Kind::Name(_) => {
            return Err(Issue::about(
                &variable,
                "iteration variable overwrites accumulator variable",
            ));
        }
        _ => return Err(bad_variable(known, name, &variable)),
    };
    let added_nodes = known.added_nodes + if guard.is_some() { 2 } else { 0 };
    let each = Loop {
        kind: name,
        range,
        variable,
        guard,
        body: last,
    };
    Ok((Kind::Loop(Box::new(each)), added_nodes))
}

fn presence_test(argument: Expr) -> Result<Kind, Issue> {
    let hint = match argument.kind {
        Kind::Select {
            operand,
            field,
            optional: false,
        } => return Ok(Kind::Has { operand, field }),
        Kind::Index { .. } => "For a key in brackets, write `'key' in map`.",
        Kind::Select { .. } => "After `.?`, write `.hasValue()` in place of `has()`.",
        _ => {
            "`has()` takes a field of something, as in `has(status.conditions)`. It cannot test a variable."
        }
    };
    Err(Issue::about(&argument, "invalid argument to has() macro").with_hint(Some(hint)))
}

fn bad_variable(known: &Definition, name: Macro, variable: &Expr) -> Issue {
    let message = match name {
        Macro::All | Macro::Exists | Macro::ExistsOne => "argument must be a simple name".into(),
        Macro::Map | Macro::Filter | Macro::SortBy => "argument is not an identifier".into(),
        _ => format!("{}() variable name must be a simple identifier", known.name),
    };
    let hint = format!("The first argument names the item: `{}`.", known.usage);
    Issue::about(variable, message).with_hint(Some(hint))
}
