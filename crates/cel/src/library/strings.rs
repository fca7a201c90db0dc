//! cel-go's strings extension. Positions count characters.

use super::standard::scan;
use super::{Function, at_most, format, found_at, function};
use crate::Release;
use crate::machine::{Context, Outcome, costed_size, traversal};
use crate::value::Value;

pub const FUNCTIONS: &[Function] = &[
    function(&["string::charAt(int) -> string"], |_, args| {
        let rest = &args[0].text()[boundary(args[0].text(), &args[1])?..];
        Ok(rest[..rest.ceil_char_boundary(1)].into())
    })
    .costing(|args, result| 2 + scan(args, result)),
    function(
        &[
            "string::indexOf(string) -> int",
            "string::indexOf(string, int) -> int",
        ],
        |context, args| search(context, args, false),
    )
    .costing(search_cost),
    function(
        &[
            "string::lastIndexOf(string) -> int",
            "string::lastIndexOf(string, int) -> int",
        ],
        |context, args| search(context, args, true),
    )
    .costing(search_cost),
    function(&["string::lowerAscii() -> string"], |_, args| {
        Ok(args[0].text().to_ascii_lowercase().into())
    })
    .costing(copy_cost),
    function(&["string::upperAscii() -> string"], |_, args| {
        Ok(args[0].text().to_ascii_uppercase().into())
    })
    .costing(copy_cost),
    function(&["string::trim() -> string"], |_, args| {
        Ok(args[0].text().trim().into())
    })
    .costing(copy_cost),
    function(&["string::reverse() -> string"], |_, args| {
        Ok(String::from_iter(args[0].text().chars().rev()).into())
    })
    .costing(copy_cost),
    function(
        &[
            "string::replace(string, string) -> string",
            "string::replace(string, string, int) -> string",
        ],
        replace,
    )
    .costing(|args, result| search_cost(args, result) + costed_size(result) as u64),
    function(
        &[
            "string::split(string) -> list(string)",
            "string::split(string, int) -> list(string)",
        ],
        split,
    )
    .costing(|args, result| 10 + copy_cost(args, result)),
    function(
        &[
            "string::substring(int) -> string",
            "string::substring(int, int) -> string",
        ],
        substring,
    )
    .costing(copy_cost),
    function(
        &[
            "list(string)::join() -> string",
            "list(string)::join(string) -> string",
        ],
        join,
    )
    .costing(copy_cost),
    function(&["string::format(list(dyn)) -> string"], format::run).costing(scan),
    function(&["strings.quote(string) -> string"], quote).costing(scan),
];

fn copy_cost(args: &[Value], result: &Value) -> u64 {
    1 + scan(args, result) + costed_size(result) as u64
}

fn search_cost(args: &[Value], _: &Value) -> u64 {
    1 + traversal(costed_size(&args[0]).saturating_mul(costed_size(&args[1])))
}

/// Where the character at a position starts. The end of the text is a position too.
fn boundary(text: &str, position: &Value) -> Outcome<usize> {
    let mut starts = text
        .char_indices()
        .map(|(start, _)| start)
        .chain([text.len()]);
    let index = position.int().and_then(|index| index.try_into().ok());
    index
        .and_then(|index| starts.nth(index))
        .ok_or_else(|| format!("index out of range: {position}").into())
}

fn search(context: &mut Context, args: &[Value], backwards: bool) -> Outcome {
    let (text, part) = (args[0].text(), args[1].text());
    let from = match args.get(2) {
        None if backwards => text.len(),
        None => 0,
        Some(from) if part.is_empty() && context.environment.cel_go < Release::V0_29 => {
            return Ok(from.clone());
        }
        Some(from) if from.int() >= Some(text.chars().count() as i64) => {
            return Ok(found_at(args[0].size().filter(|_| part.is_empty())));
        }
        Some(from) => boundary(text, from)?,
    };
    let start = if backwards {
        text[..text.floor_char_boundary(from + part.len())].rfind(part)
    } else {
        text[from..].find(part).map(|start| from + start)
    };
    Ok(found_at(start.map(|start| text[..start].chars().count())))
}

fn replace(context: &mut Context, args: &[Value]) -> Outcome {
    let (text, old, new) = (args[0].text(), args[1].text(), args[2].text());
    let count = text.matches(old).take(at_most(args.get(3))).count();
    context.work(count as u64 * args[2].weight())?;
    Ok(text.replacen(old, new, count).into())
}

fn split(context: &mut Context, args: &[Value]) -> Outcome {
    let (text, separator) = (args[0].text(), args[1].text());
    let most = at_most(args.get(2));
    let count = if separator.is_empty() {
        text.chars().count()
    } else {
        text.matches(separator).count() + 1
    };
    context.work(count.min(most) as u64 * 2 * Value::SLOT)?;
    if !separator.is_empty() {
        return Ok(Value::strings(text.splitn(most, separator)));
    }
    let piece = |(number, (start, c)): (usize, (usize, char))| match number + 1 == most {
        true => &text[start..],
        false => &text[start..start + c.len_utf8()],
    };
    Ok(Value::strings(
        text.char_indices().take(most).enumerate().map(piece),
    ))
}

fn substring(_: &mut Context, args: &[Value]) -> Outcome {
    let text = args[0].text();
    match &args[1..] {
        [start, end] if start.int() > end.int() => {
            Err(format!("invalid substring range. start: {start}, end: {end}").into())
        }
        [start, end] => Ok(text[boundary(text, start)?..boundary(text, end)?].into()),
        _ => Ok(text[boundary(text, &args[1])?..].into()),
    }
}

fn join(context: &mut Context, args: &[Value]) -> Outcome {
    let mut parts = Vec::new();
    for item in args[0].items() {
        let Value::String(text) = item else {
            return Err(format!("join: invalid input: {}", item.go_text()).into());
        };
        context.work(item.weight() + args.get(1).map_or(0, Value::weight))?;
        parts.push(&**text);
    }
    Ok(parts.join(args.get(1).map_or("", Value::text)).into())
}

fn quote(_: &mut Context, args: &[Value]) -> Outcome {
    let mut quoted = String::from('"');
    for c in args[0].text().chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\x07'..='\r' => quoted.extend(['\\', b"abtnvfr"[c as usize - 7].into()]),
            _ => quoted.push(c),
        }
    }
    Ok((quoted + "\"").into())
}
