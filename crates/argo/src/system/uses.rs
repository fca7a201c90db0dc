//! What a run of a script did with each field, and which ways it took.

use std::collections::HashMap;
use std::rc::Rc;

use healthpad_check::Status;
use healthpad_check::notes::{Made, Notes, Operand, Origin, Shape, Site, Test, Way};
use healthpad_check::search::MADE_UP_KEYS;
use healthpad_check::vocabulary::last_key;
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node, StatementKind, UnaryOp};
use healthpad_lua::trace::{Evaluation, Followed, Id, Replay, Seen};
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use crate::analysis::expr::{member, string};

/// Of a table in which the script looks a field's value up.
const MOST_KEYS: usize = 200;

struct Reader<'r, 't> {
    replay: &'r Replay<'t>,
    /// For each evaluation so far.
    origins: Vec<Origin>,
    /// The field that last had each text, for values that the library passed on unseen.
    texts: HashMap<&'r str, &'r Rc<Path>>,
    /// The map that was last handed to `pairs`.
    walked: Option<Rc<Path>>,
    notes: Notes,
}

pub fn of(Followed { replay, result, .. }: &Followed) -> Notes {
    let mut reader = Reader {
        replay,
        origins: Vec::with_capacity(replay.evaluations.len()),
        texts: HashMap::new(),
        walked: None,
        notes: Notes::default(),
    };
    for evaluation in &replay.evaluations {
        let origin = reader.origin(evaluation);
        reader.operation(evaluation);
        reader.surroundings(evaluation, &origin);
        reader.origins.push(origin);
    }
    reader.result(result);
    let mut statements: Vec<Site> = replay.runs.keys().map(|&span| span.into()).collect();
    statements.sort_unstable();
    for site in statements {
        reader.notes.way(site, Way::Ran);
    }
    reader.notes
}

impl<'r, 't> Reader<'r, 't> {
    fn origin(&mut self, evaluation: &'r Evaluation<'t>) -> Origin {
        let (expr, operands) = (evaluation.at.expr, &evaluation.operands[..]);
        let made = |id: Option<&Id>, made| match &self.origins[*id?] {
            Some((path, Made::Itself | Made::Converted)) => Some((path.clone(), made)),
            other => other.clone().filter(|_| made == Made::Converted),
        };
        match (&expr.kind, library_call(expr), evaluation.source) {
            // In `a and a.b`, what is done with the result tells nothing of `a`.
            (ExprKind::Binary(BinaryOp::And, ..), ..) if operands.len() < 2 => None,
            (ExprKind::Binary(BinaryOp::Or, ..), ..) => operands
                .iter()
                .rev()
                .find_map(|&id| self.origins[id].clone()),
            (ExprKind::Binary(op, ..), ..) if op.is_arithmetic() => operands
                .iter()
                .find_map(|id| made(Some(id), Made::Converted)),
            (ExprKind::Unary(UnaryOp::Length, _), ..) => made(operands.first(), Made::Length),
            (_, Some((name, subject)), None) => match name {
                "getn" | "len" | "maxn" => made(operands.get(subject), Made::Length),
                "type" => made(operands.get(subject), Made::TypeName),
                "abs" | "ceil" | "floor" | "gsub" | "lower" | "max" | "min" | "sub"
                | "tonumber" | "tostring" | "upper" => made(operands.get(subject), Made::Converted),
                _ => None,
            },
            (.., Some(source)) => self.origins[source].clone(),
            _ => {
                let field = match (&evaluation.field, &evaluation.value) {
                    (Some(path), Seen::String(text)) => {
                        self.texts.insert(text, path);
                        path
                    }
                    (None, Seen::String(text))
                        if MADE_UP_KEYS.contains(&&**text) && string(expr).is_none() =>
                    {
                        return Some((self.walked.clone()?, Made::Key));
                    }
                    (None, Seen::String(text)) if string(expr).is_none() => {
                        self.texts.get(&**text)?
                    }
                    (field, _) => field.as_ref()?,
                };
                Some((field.clone(), Made::Itself))
            }
        }
    }

    /// What an operation that has ended tells of its operands.
    fn operation(&mut self, evaluation: &Evaluation) {
        let (expr, operands) = (evaluation.at.expr, &evaluation.operands[..]);
        let site = Site::from(&expr.span);
        let value = |id: Id| &self.replay.evaluations[id].value;
        match (&expr.kind, operands, library_call(expr)) {
            (ExprKind::Binary(op, ..), &[left, right], _) if op.is_comparison() => {
                for id in [left, right] {
                    if self.is_from_tostring(id) {
                        self.notes.content(site, &self.origins[id], Test::Retyped);
                    }
                }
                let [left, right] = [left, right].map(|id| Operand {
                    origin: &self.origins[id],
                    value: scalar(value(id)),
                });
                self.notes.compared(site, [&left, &right], op.is_ordering());
            }
            (ExprKind::Index { .. }, &[table, key], _) if self.origins[key].is_some() => {
                for name in self.keys(value(table)) {
                    self.notes
                        .content(site, &self.origins[key], Test::Equals(name));
                }
            }
            (.., Some(("find" | "gmatch" | "gsub" | "match", subject))) => {
                if let Some(&[text, pattern]) = operands.get(subject..subject + 2)
                    && let Seen::String(pattern) = value(pattern)
                {
                    for sample in samples(pattern) {
                        self.notes
                            .content(site, &self.origins[text], Test::Resembles(sample));
                    }
                }
            }
            _ => {}
        }
    }

    fn is_from_tostring(&self, id: Id) -> bool {
        const MOST_HANDOVERS: usize = 8;
        let evaluations = &self.replay.evaluations;
        let sources = std::iter::successors(Some(id), |&id| evaluations[id].source);
        (sources.take(MOST_HANDOVERS))
            .any(|id| matches!(library_call(evaluations[id].at.expr), Some(("tostring", _))))
    }

    fn keys(&self, table: &Seen) -> Vec<Value> {
        let stored = match table {
            Seen::Table(table) => self.replay.stored.get(table),
            _ => None,
        };
        let stored = stored.filter(|keys| keys.len() <= MOST_KEYS);
        let mut keys: Vec<_> = stored.into_iter().flat_map(|it| it.keys()).collect();
        keys.sort();
        let value = |key: &Step| match key {
            Step::Key(key) => key.as_str().into(),
            Step::Index(index) => (index + 1).into(),
        };
        keys.into_iter().map(value).collect()
    }

    /// What is about to be done with a value, which is known even if that fails.
    fn surroundings(&mut self, evaluation: &Evaluation, origin: &Origin) {
        let (at, site) = (evaluation.at, Site::from(&evaluation.at.expr.span));
        let around = match at.parent {
            Node::Expr(outer) => Some(outer),
            Node::Statement(_) => None,
        };
        let is_tested = at.is_condition()
            || around.is_some_and(|outer| match &outer.kind {
                ExprKind::Binary(op, left, _) => op.is_logical() && at.is(Some(left)),
                kind => matches!(kind, ExprKind::Unary(UnaryOp::Not, _)),
            });
        if is_tested || matches!(at.expr.kind, ExprKind::Binary(op, ..) if op.is_comparison()) {
            self.notes.way(site, Way::of(evaluation.value.is_truthy()));
        }
        let Some((path, made)) = origin else {
            return;
        };
        let tests = match (around, at.parent) {
            _ if is_tested => vec![Test::Presence, Test::Seems(Shape::Flag)],
            (Some(outer), _) => self.tests_within(outer, evaluation, path),
            (_, Node::Statement(loop_))
                if matches!(loop_.kind, StatementKind::NumericFor { .. }) =>
            {
                vec![Test::Is(Shape::Number), Test::Computed]
            }
            _ => Vec::new(),
        };
        if around
            .and_then(library_call)
            .is_some_and(|(name, _)| name == "concat")
            && tests.contains(&Test::Is(Shape::List))
        {
            let item = Rc::new(path.join(Step::Index(0)));
            self.notes.field(site, &item, Test::Seems(Shape::Text));
        }
        for test in tests {
            if test == Test::Walked {
                self.walked = Some(path.clone());
            }
            if *made == Made::Itself || *made == Made::Converted && test == Test::Computed {
                self.notes.field(site, path, test);
            }
        }
    }

    fn tests_within(&self, outer: &Expr, evaluation: &Evaluation, path: &Path) -> Vec<Test> {
        let (at, is, seems) = (evaluation.at, Test::Is, Test::Seems);
        let subject = match &outer.kind {
            ExprKind::Index { object, key } if at.is(Some(object)) => {
                return match key.without_parentheses().kind {
                    ExprKind::String(_) => vec![is(Shape::Map)],
                    ExprKind::Number(n) => vec![is(Shape::List), Test::Length(n as usize)],
                    _ => vec![seems(plural(path))],
                };
            }
            ExprKind::Binary(BinaryOp::Concat, ..) => return vec![seems(Shape::Text)],
            ExprKind::Binary(op, ..) if op.is_ordering() => return vec![seems(Shape::Number)],
            ExprKind::Binary(op, ..) if op.is_arithmetic() => {
                return vec![is(Shape::Number), Test::Computed];
            }
            ExprKind::Unary(UnaryOp::Length, _) => return vec![seems(Shape::List)],
            ExprKind::Call { arguments, .. } => arguments.first(),
            ExprKind::MethodCall { object, .. } => Some(&**object),
            _ => None,
        };
        match library_call(outer).filter(|_| at.is(subject)) {
            Some(("concat" | "getn" | "ipairs" | "maxn" | "sort" | "unpack", _)) => {
                vec![is(Shape::List)]
            }
            Some(("next" | "pairs", _)) => vec![seems(plural(path)), Test::Walked],
            Some(("tonumber", _)) => vec![is(Shape::Numeral), Test::Retyped],
            Some(("abs" | "ceil" | "floor" | "max" | "min", _)) => vec![is(Shape::Number)],
            Some(("find" | "gmatch" | "gsub" | "len" | "lower" | "match" | "sub" | "upper", _)) => {
                vec![is(Shape::Text)]
            }
            _ => Vec::new(),
        }
    }

    /// A field may be handed on as the status or the message.
    fn result(&mut self, result: &Seen) {
        let Seen::Table(table) = result else { return };
        let stored = self.replay.stored.get(table);
        for key in ["status", "message"] {
            let Some(&id) = stored.and_then(|it| it.get(&Step::Key(key.into()))) else {
                continue;
            };
            let site = Site::from(&self.replay.evaluations[id].at.expr.span);
            let statuses = Status::VALID.iter().filter(|_| key == "status");
            let tests = statuses.map(|status| Test::Equals(status.as_str().into()));
            for test in tests.chain([Test::Seems(Shape::Text)]) {
                self.notes.itself(site, &self.origins[id], test);
            }
        }
    }
}

/// The name of a function of the library, and the position of its subject among the call's operands.
fn library_call(expr: &Expr) -> Option<(&str, usize)> {
    let is_library = |expr: &Expr| matches!(&expr.kind, ExprKind::Global(name) if matches!(&**name, "math" | "string" | "table"));
    match &expr.kind {
        ExprKind::MethodCall { method, .. } => Some((string(method)?, 0)),
        ExprKind::Call { function, .. } => match (&function.kind, member(function)) {
            (ExprKind::Global(name), _) => {
                let base = [
                    "ipairs", "next", "pairs", "tonumber", "tostring", "type", "unpack",
                ];
                base.contains(&&**name).then_some((name, 1))
            }
            (_, Some((library, name))) if is_library(library) => Some((name, 1)),
            _ => None,
        },
        _ => None,
    }
}

/// For what may be a list or a map.
fn plural(path: &Path) -> Shape {
    match last_key(path) {
        "annotations" | "details" | "labels" | "status" => Shape::Map,
        name if name.ends_with('s') => Shape::List,
        _ => Shape::Map,
    }
}

fn scalar(seen: &Seen) -> Option<Value> {
    Some(match seen {
        Seen::Nil => Value::Null,
        Seen::Boolean(truth) => (*truth).into(),
        Seen::Number(number) if *number as i64 as f64 == *number => (*number as i64).into(),
        Seen::Number(number) => (*number).into(),
        Seen::String(text) => (**text).into(),
        Seen::Table(_) | Seen::Other(_) => return None,
    })
}

/// Texts that a pattern matches. They differ in their digits, which are the same, rising, falling or 0.
fn samples(pattern: &str) -> Vec<String> {
    let sample = |digits: &str| {
        let (mut digits, mut text) = (digits.chars().cycle(), String::new());
        let mut rest = pattern
            .trim_start_matches('^')
            .trim_end_matches('$')
            .chars();
        let mut class = |class| match class {
            'd' | 'x' => digits.next(),
            'a' | 'l' | 'w' | 'D' | 'S' => Some('a'),
            'u' => Some('A'),
            's' | 'A' | 'W' => Some(' '),
            'p' => Some('.'),
            other => Some(other),
        };
        // Once is enough for whatever repeats. A `-` is kept after a capture, where it repeats nothing.
        let mut after_capture = false;
        while let Some(next) = rest.next() {
            text.extend(match next {
                '-' if after_capture => Some('-'),
                '(' | ')' | '*' | '+' | '-' | '?' => None,
                '%' => rest.next().and_then(&mut class),
                '[' => match Vec::from_iter(rest.by_ref().take_while(|&it| it != ']'))[..] {
                    ['^', ..] => Some('a'),
                    ['%', name, ..] => class(name),
                    ref set => set.first().copied(),
                },
                other => Some(other),
            });
            after_capture = next == ')';
        }
        text
    };
    let mut samples = Vec::from(["1", "12", "21", "0"].map(sample));
    // A search for plain text takes the pattern as it is.
    samples.extend((!pattern.contains(['%', '^', '$', '['])).then(|| pattern.into()));
    // Only these tell whether it is anchored.
    samples.extend([format!("x {}", samples[0]), format!("{} x", samples[0])]);
    samples.dedup();
    samples
}
