//! Calls: of the script's own functions, and of Lua's.

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind};

use super::flow::{Flow, Jump};
use super::state::{Key, Leaf, Place, State, Value};
use super::{Pass, Understood, declare};
use crate::logic::{Atom, Choice, Condition, Kind, Term};

/// These change nothing, and give a text or a number.
const ALWAYS_GIVE: &[&str] = &[
    "tostring",
    "table.concat",
    "table.maxn",
    "string.format",
    "string.gsub",
    "string.sub",
    "string.rep",
    "string.upper",
    "string.reverse",
    "os.date",
    "os.time",
    "os.difftime",
];
/// How many results an unknown call is taken to have, as captures are.
const UNKNOWN_RESULTS: usize = 32;

impl<'t> Pass<'t> {
    pub(super) fn call(&mut self, call: &'t Expr, state: &mut State) -> Understood<Vec<Value>> {
        let (function, arguments) = match &call.kind {
            ExprKind::Call {
                function,
                arguments,
            } => (self.value(function, state)?, self.values(arguments, state)?),
            ExprKind::MethodCall {
                object,
                method,
                arguments,
            } => {
                let (object, method) = (self.value(object, state)?, self.value(method, state)?);
                let owner = object.map(|leaf| match leaf {
                    Leaf::Table(_) => leaf.clone(),
                    _ => Leaf::Library("string".into()),
                });
                let function = self.index(&owner, &method, state)?;
                (
                    function,
                    [vec![object], self.values(arguments, state)?].concat(),
                )
            }
            _ => unreachable!("only calls come here"),
        };
        let line = self.line;
        let results = match function.within(&self.given, self.solver).as_only() {
            Some(Leaf::Function(function)) => self.follow(*function, arguments, state),
            Some(Leaf::Library(name)) => self.library(name, &arguments, state),
            _ => Err(self.refusal("it is not certain which function is called, if any")),
        };
        self.line = line;
        results
    }

    fn follow(
        &mut self,
        id: usize,
        arguments: Vec<Value>,
        state: &mut State,
    ) -> Understood<Vec<Value>> {
        if self.running.contains(&id) {
            return Err(self.refusal("a function calls itself"));
        }
        let function = self.functions[id];
        declare(&function.parameters, arguments, state);
        self.running.push(id);
        let flow = self.block(&function.body, state.clone())?;
        self.running.pop();
        let mut count = 0;
        for exit in &flow.exits {
            count = count.max(exit.results()?);
        }
        let mut flow: Flow = self.land(flow, |jump| matches!(jump, Jump::Return(_)));
        self.forget(&function.parameters, &mut flow);
        *state = flow.next.expect("a function ends");
        let take = |at| {
            let value = state.get(&Place::Result(at));
            state.remove(&Place::Result(at));
            value
        };
        Ok((0..count).map(take).collect())
    }

    fn library(
        &mut self,
        name: &str,
        arguments: &[Value],
        state: &mut State,
    ) -> Understood<Vec<Value>> {
        let vague = self.refusal(format!("the status depends on what `{name}` gives"));
        let unknown = |is_truthy| Value::unknown(vague.clone(), is_truthy);
        let leaves = arguments.iter().flat_map(Choice::cases);
        let may_call = leaves
            .into_iter()
            .any(|(_, leaf)| matches!(leaf, Leaf::Function(_)));
        let first = match (name, arguments) {
            ("print", _) => return Ok(Vec::new()),
            ("table.insert", [table, value]) => {
                self.change(table, state, &mut |pass, table, state| {
                    pass.append(table, value, state)
                })?;
                return Ok(Vec::new());
            }
            ("table.sort", [table, ..]) => {
                self.change(table, state, &mut Self::shuffle)?;
                return Ok(Vec::new());
            }
            ("table.insert" | "table.remove", [table, ..]) => {
                self.change(table, state, &mut |pass, table, state| {
                    pass.shuffle(table, state);
                    state.set(Place::Field(table, Key::Length), pass.unknown_content(true));
                })?;
                unknown(false)
            }
            ("table.getn" | "string.len", [value]) => return Ok(vec![self.length(value, state)]),
            ("type" | "tonumber" | "string.lower", [value]) => {
                return Ok(vec![value.flat_map(|leaf| self.convert(name, leaf))]);
            }
            ("math.max" | "math.min", [a, b]) => {
                let is_less = self.compare(BinaryOp::Less, a, b);
                return Ok(vec![Choice::either(
                    &is_less.signed(name == "math.min"),
                    a,
                    b,
                )]);
            }
            ("next", [table]) => table.flat_map(|leaf| match leaf {
                Leaf::Term(term, _) if term.is_part() => {
                    self.is_no_boolean(term);
                    let is_filled = Condition::of(Atom::Filled(term.clone()));
                    Choice::either(&is_filled, &unknown(true), &Value::nil())
                }
                // As in `next(status or {})`.
                Leaf::Table(own)
                    if state.fields(*own).next().is_none()
                        && state.get(&Place::Field(*own, Key::Other)) == Value::nil() =>
                {
                    Value::nil()
                }
                _ => unknown(false),
            }),
            ("string.find" | "string.match", [text, rest @ ..]) => match fixed_part(rest) {
                Some((part, ends)) => {
                    let has_it = text.holds(|leaf| match leaf.as_term() {
                        Some(term) => {
                            Condition::of(Atom::Contains(term.clone(), part.as_str().into(), ends))
                        }
                        None => self.unknown(leaf.why(self.line)),
                    });
                    Choice::either(&has_it, &unknown(true), &Value::nil())
                }
                None => Value::unknown(
                    self.refusal("the status depends on a pattern that is more than fixed text"),
                    false,
                ),
            },
            _ if !may_call && (ALWAYS_GIVE.contains(&name) || name.starts_with("math.")) => {
                unknown(true)
            }
            _ if !may_call && (name.starts_with("string.") || name == "tonumber") => unknown(false),
            _ => return Err(self.refusal(format!("`{name}` cannot be followed"))),
        };
        let gives_many =
            name.starts_with("string.") && !ALWAYS_GIVE.contains(&name) || name == "next";
        let more = if gives_many {
            UNKNOWN_RESULTS
        } else {
            usize::from(name == "string.gsub")
        };
        let rest = Value::unknown(first.cases()[0].1.why(self.line), false);
        Ok([vec![first], vec![rest; more]].concat())
    }

    /// By `type`, `tonumber` or `string.lower`.
    fn convert(&mut self, name: &str, leaf: &Leaf) -> Value {
        let text = |text: &str| Value::term(Term::text(text));
        match (name, leaf) {
            ("type", Leaf::Table(_)) => text("table"),
            ("type", Leaf::Term(term, _)) => match term.as_constant() {
                Some(constant) => text(constant.type_name()),
                None => {
                    let own = Value::term(Term::new(Kind::Type(term.clone())));
                    Choice::either(&Condition::of(Atom::Set(term.clone())), &own, &text("nil"))
                }
            },
            ("tonumber", Leaf::Term(term, _)) if term.is_part() || term.as_text().is_some() => {
                self.is_no_boolean(term);
                Value::term(Term::new(Kind::Number(term.clone())))
            }
            ("tonumber", Leaf::Term(term, _)) if term.as_constant().is_some() => {
                Value::term(term.clone())
            }
            ("string.lower", Leaf::Term(term, _)) => {
                self.is_no_boolean(term);
                let lowered = || Value::term(Term::new(Kind::Lowered(term.clone())));
                term.as_text()
                    .map_or_else(lowered, |own| text(&own.to_lowercase()))
            }
            _ => Value::unknown(leaf.why(self.line), name != "tonumber"),
        }
    }
}

/// The text that a pattern looks for, and whether at the start and at the end, if that is all it does.
fn fixed_part(arguments: &[Value]) -> Option<(String, [bool; 2])> {
    let terms: Vec<_> = arguments
        .iter()
        .map(Value::as_term)
        .collect::<Option<_>>()?;
    let pattern = terms.first()?.as_text()?;
    match terms[1..] {
        [] => {}
        [start, plain]
            if start.as_number() == Some(1.0)
                && Condition::of(Atom::Truthy(plain.clone())).is(true) =>
        {
            return Some((pattern.into(), [false; 2]));
        }
        _ => return None,
    }
    let (mut part, mut ends) = (String::new(), [pattern.starts_with('^'), false]);
    let mut rest = pattern[usize::from(ends[0])..].chars();
    while let Some(next) = rest.next() {
        match next {
            '$' if rest.as_str().is_empty() => ends[1] = true,
            '%' => part.push(rest.next().filter(char::is_ascii_punctuation)?),
            '.' | '[' | ']' | '(' | ')' | '*' | '+' | '-' | '?' => return None,
            _ => part.push(next),
        }
    }
    Some((part, ends))
}
