//! Regular expressions: CEL's `matches`, and Kubernetes' `find` and `findAll`.

use std::rc::Rc;

use regex_automata::nfa::thompson::{self, WhichCaptures, pikevm::PikeVM};
use regex_automata::{Input, util::syntax};

use super::{Function, at_most, function, re2};
use crate::limits::{MAX_COMPILED_PATTERN_BYTES, MAX_PATTERN_BYTES};
use crate::machine::{Context, Failure, Outcome};
use crate::value::Value;

pub const SEARCHES: &[Function] = &[
    function(&["string::find(string) -> string"], |context, args| {
        Ok(find(context, args, 1)
            .map_err(illegal)?
            .first()
            .copied()
            .unwrap_or_default()
            .into())
    }),
    function(
        &[
            "string::findAll(string) -> list(string)",
            "string::findAll(string, int) -> list(string)",
        ],
        |context, args| {
            find(context, args, at_most(args.get(2)))
                .map(Value::strings)
                .map_err(illegal)
        },
    ),
];

/// The patterns that were used last.
#[derive(Default)]
pub struct Patterns(Vec<(String, Rc<PikeVM>)>);

impl Context {
    pub fn pattern(&mut self, text: &str) -> Outcome<Rc<PikeVM>> {
        const KEPT: usize = 16;
        /// The steps to compile one byte of a pattern.
        const COMPILING: u64 = 200;
        if let Some((_, compiled)) = self.patterns.0.iter().find(|(known, _)| known == text) {
            return Ok(compiled.clone());
        }
        if text.len() > MAX_PATTERN_BYTES {
            return Err(Failure::our_limit(&format!(
                "A regular expression is longer than {MAX_PATTERN_BYTES} bytes"
            )));
        }
        self.work(text.len() as u64 * COMPILING)?;
        let compiled = Rc::new(compile(text)?);
        self.work(compiled.get_nfa().memory_usage() as u64)?;
        self.patterns.0.truncate(KEPT - 1);
        self.patterns.0.insert(0, (text.into(), compiled.clone()));
        Ok(compiled)
    }
}

fn compile(text: &str) -> Outcome<PikeVM> {
    let translated = re2::translate(text).map_err(|(cause, part)| {
        Failure::explained(
            format!("error parsing regexp: {cause}: `{part}`"),
            re2::HINT,
        )
    })?;
    let config = thompson::Config::new()
        .which_captures(WhichCaptures::Implicit)
        .nfa_size_limit(Some(MAX_COMPILED_PATTERN_BYTES));
    let mut builder = PikeVM::builder();
    builder
        .syntax(syntax::Config::new().nest_limit(100))
        .thompson(config);
    builder
        .build(&translated)
        .map_err(|_| Failure::our_limit("A regular expression is too large or too deep to compile"))
}

pub fn matches(context: &mut Context, args: &[Value]) -> Outcome {
    match args {
        [Value::String(_), Value::String(_)] => Ok((!find(context, args, 1)?.is_empty()).into()),
        _ if context.environment.checks_types => {
            Err(Failure::unsupported("matches", &Vec::from_iter(args)))
        }
        _ => Err(Failure::no_overload(&Vec::from_iter(args))),
    }
}

fn find<'a>(context: &mut Context, args: &'a [Value], most: usize) -> Outcome<Vec<&'a str>> {
    let text = args[0].text();
    let pattern = context.pattern(args[1].text())?;
    let states = pattern.get_nfa().states().len() as u64;
    let mut cache = pattern.create_cache();
    let mut matches = pattern.find_iter(&mut cache, Input::new(text));
    let (mut found, mut end) = (Vec::new(), 0);
    while found.len() < most {
        // At worst, a search is in every state at every byte that is left.
        context.work(states + (text.len() - end) as u64 * states.div_ceil(4) + 2 * Value::SLOT)?;
        let Some(next) = matches.next() else { break };
        end = next.end();
        found.push(&text[next.range()]);
    }
    Ok(found)
}

fn illegal(mut failure: Box<Failure>) -> Box<Failure> {
    if !failure.is_final() {
        failure.message.insert_str(0, "Illegal regex: ");
    }
    failure
}
