//! Why a value came out as it did: the few facts that a person would name.

use hashbrown::HashMap;
use healthpad_manifest::{Span, Step};

use super::outline::loop_subject;
use super::replay::{Evaluation, Id, Replay, Variable, literal};
use super::{Cause, Fact, Reason, Seen};
use crate::Returned;
use crate::syntax::{BinaryOp, Expr, ExprKind, Node, Statement, StatementKind, UnaryOp};

/// More fields than a result has any use for.
const MOST_FIELDS: usize = 8;
/// How many links one explanation follows, and how often it searches the whole run.
const MOST_STEPS: usize = 400;
const MOST_SEARCHES: usize = 6;

pub fn of_fields(replay: &Replay, table: &Seen, returned: &Returned) -> Vec<(String, Cause)> {
    let (Seen::Table(table), Returned::Table(json)) = (table, returned) else {
        return Vec::new();
    };
    let stored = replay.stored.get(table).into_iter().flatten();
    let mut fields: Vec<(&String, Id)> = stored
        .filter_map(|(key, &id)| match key {
            Step::Key(key) => Some((key, id)),
            Step::Index(_) => None,
        })
        // The library may have stored something else there since.
        .filter(|&(key, id)| match json[key].as_str() {
            Some(text) => replay.evaluations[id].value == Seen::string(text.as_bytes()),
            None => !matches!(replay.evaluations[id].value, Seen::String(_)),
        })
        .collect();
    fields.sort_by_key(|&(_, id)| id);
    let cause = |(key, id): (&String, Id)| (key.clone(), Inquiry::new(replay).cause(id, Some(key)));
    fields.into_iter().take(MOST_FIELDS).map(cause).collect()
}

pub fn of_exit(replay: &Replay) -> Option<Cause> {
    let exit = replay.exit?;
    Some(Cause {
        chosen: replay.fact(exit),
        ..Inquiry::new(replay).cause(exit, None)
    })
}

struct Inquiry<'r, 't> {
    replay: &'r Replay<'t>,
    reasons: Vec<Reason>,
    /// Counts the reasons found, whether or not they were known already.
    found: usize,
    steps: usize,
    searches: usize,
}

/// What a branch would have had to do to change a value.
#[derive(Default)]
struct Rivals<'t> {
    variables: Vec<Variable<'t>>,
    key: Option<&'t str>,
    /// Functions that it could have left early. None is the main part.
    functions: Vec<Option<&'t Span>>,
}

impl<'r, 't> Inquiry<'r, 't> {
    fn new(replay: &'r Replay<'t>) -> Self {
        Inquiry {
            replay,
            reasons: Vec::new(),
            found: 0,
            steps: 0,
            searches: 0,
        }
    }

    fn get(&self, id: Id) -> &'r Evaluation<'t> {
        &self.replay.evaluations[id]
    }

    /// The value is chosen at the last place on its way that something depended on.
    fn cause(mut self, id: Id, key: Option<&'r str>) -> Cause {
        let lineage: Vec<Id> = self.replay.lineage(id).take(MOST_STEPS).collect();
        let first = lineage[lineage.len() - 1];
        let is_choice = |id: &Id| self.get(*id).guard.is_some() || self.selector(*id).is_some();
        let chosen = lineage.iter().copied().find(is_choice).unwrap_or(first);
        if self.get(first).field.is_some() {
            self.state(first);
        }
        for &link in &lineage {
            if let Some(selector) = self.selector(link) {
                self.explain(selector);
            }
        }
        let mut rivals = self.rivals(&lineage);
        rivals.key = key;
        rivals.functions.push(None);
        self.explain_course(&lineage, &rivals, self.replay.evaluations.len());
        Cause {
            chosen: self.replay.fact(chosen),
            reasons: self.reasons,
        }
    }

    /// What picked this value among others: the left of `and` or `or`, or a computed key.
    fn selector(&self, id: Id) -> Option<Id> {
        let evaluation = self.get(id);
        match (&evaluation.at.expr.kind, &evaluation.operands[..]) {
            (ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..), &[left, _]) => Some(left),
            (ExprKind::Index { key, .. }, &[_, id]) if literal(key).is_none() => Some(id),
            _ => None,
        }
    }

    fn rivals(&self, lineage: &[Id]) -> Rivals<'t> {
        let mut rivals = Rivals::default();
        for &link in lineage {
            let at = self.get(link).at;
            rivals.variables.extend(Variable::of(at.expr));
            if let Node::Statement(statement) = at.parent
                && let StatementKind::Return(_) = statement.kind
            {
                rivals.functions.push(at.function);
            }
        }
        rivals
    }

    /// Why control went the way that left this value standing until `end`.
    fn explain_course(&mut self, lineage: &[Id], rivals: &Rivals, end: Id) {
        let guard = lineage.iter().find_map(|&link| self.get(link).guard);
        let guards: Vec<Id> = self.guards(guard).collect();
        let nearest = guards.iter().copied().find(|&id| self.weight(id) > 0);
        match nearest {
            Some(guard) => self.explain_passing_over(rivals, end, Some(guard)),
            None if self.reasons.is_empty() => self.explain_passing_over(rivals, end, None),
            None => {}
        }
        for guard in guards {
            // Further out, only a plain test such as a phase or a type adds to the picture.
            if Some(guard) == nearest || self.weight(guard) <= 1 {
                self.explain(guard);
            }
        }
    }

    fn guards(&self, first: Option<Id>) -> impl Iterator<Item = Id> + use<'r, 't> {
        let evaluations = &self.replay.evaluations;
        std::iter::successors(first, |&id| evaluations[id].guard)
    }

    /// How many facts a condition rests on, apart from a table being there.
    fn weight(&self, condition: Id) -> usize {
        let mut inquiry = Inquiry {
            searches: MOST_SEARCHES,
            ..Inquiry::new(self.replay)
        };
        inquiry.explain(condition);
        let is_table = |r: &Reason| matches!(r, Reason::Is(f) if matches!(f.value, Seen::Table(_)));
        inquiry.reasons.iter().filter(|r| !is_table(r)).count()
    }

    /// Names the last branch or loop before `end` that could have changed the value, and did not.
    fn explain_passing_over(&mut self, rivals: &Rivals, end: Id, under: Option<Id>) {
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return;
        }
        let mut known = HashMap::new();
        let is_rival = |&id: &Id| {
            let at = self.get(id).at;
            let Node::Statement(statement) = at.parent else {
                return false;
            };
            let is_skipped_loop = at.is(loop_subject(statement)) && self.made_no_turn(statement);
            (at.is_condition() || is_skipped_loop)
                && under.is_none_or(|under| self.guards(self.get(id).guard).any(|g| g == under))
                && *known
                    .entry(&statement.span)
                    .or_insert_with(|| rivals.are_in(statement, at.function))
        };
        let start = under.map_or(0, |under| under + 1);
        let decisions: Vec<Id> = (start..end).filter(is_rival).collect();
        let is_telling = |id: &Id| !self.get(*id).at.is_condition() || self.weight(*id) > 0;
        let Some(last) = decisions
            .iter()
            .copied()
            .rev()
            .take(MOST_STEPS)
            .find(is_telling)
        else {
            return;
        };
        let subject = self.get(last).at.repeated_by.and_then(loop_subject);
        match subject.and_then(|subject| self.replay.latest(subject)) {
            Some(subject) if subject < last && under.is_none_or(|under| under < subject) => {
                let turns = decisions.iter().copied().filter(|&id| id > subject);
                self.explain_search(subject, turns.collect());
            }
            _ => self.explain(last),
        }
    }

    fn made_no_turn(&self, statement: &Statement) -> bool {
        let (StatementKind::GenericFor { body, .. } | StatementKind::NumericFor { body, .. }) =
            &statement.kind
        else {
            return false;
        };
        let first = body.first();
        first.is_none_or(|first| !self.replay.runs.contains_key(&first.span))
    }

    /// Of the turns of a loop that found nothing, the one that came nearest tells the most.
    fn explain_search(&mut self, subject: Id, tests: Vec<Id>) {
        let depth = |id: Id| self.guards(self.get(id).guard).count();
        let progress = |id: Id| depth(id) + self.parts_that_held(id);
        let Some(nearest) = tests.iter().copied().max_by_key(|&id| progress(id)) else {
            return;
        };
        let operands = self.get(subject).operands.iter();
        let list = operands
            .filter_map(|&id| self.get(id).field.as_deref())
            .next();
        match list {
            Some(list) if progress(nearest) == depth(subject) => self.add(Reason::NoItem {
                list: list.clone(),
                test: self.replay.fact(tests[0]),
            }),
            _ => self.explain(nearest),
        }
    }

    fn parts_that_held(&self, id: Id) -> usize {
        let evaluation = self.get(id);
        match evaluation.at.expr.kind {
            ExprKind::Binary(BinaryOp::And, ..) => {
                let operands = evaluation.operands.iter();
                operands.map(|&id| self.parts_that_held(id)).sum()
            }
            _ => evaluation.value.is_truthy().into(),
        }
    }

    /// Adds the facts that gave an expression its value.
    fn explain(&mut self, id: Id) {
        self.steps += 1;
        let evaluation = self.get(id);
        let operands = &evaluation.operands[..];
        if self.steps > MOST_STEPS || literal(evaluation.at.expr).is_some() {
            return;
        }
        match &evaluation.at.expr.kind {
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), _, right) => {
                // A true `or` and a false `and` need only their last operand, unless it is a default.
                let is_settled = evaluation.value.is_truthy() == (*op == BinaryOp::Or);
                let skipped = is_settled && !is_constant(right) && operands.len() == 2;
                self.explain_all(&operands[usize::from(skipped)..]);
            }
            _ if evaluation.field.is_some() => self.state(id),
            ExprKind::Unary(UnaryOp::Length, _) => self.explain_length(id),
            ExprKind::Binary(..) | ExprKind::Unary(..) => self.explain_all(operands),
            ExprKind::Table(_) => {}
            _ => self.explain_handed_over(id),
        }
    }

    fn explain_all(&mut self, ids: &[Id]) {
        ids.iter().for_each(|&id| self.explain(id));
    }

    fn explain_length(&mut self, id: Id) {
        let mut fact = self.replay.fact(id);
        let list = self.get(id).operands.first().map(|&list| self.get(list));
        if let Some(list) = list.and_then(|list| list.field.as_deref()) {
            fact.text = format!("#{list}");
        }
        self.add(Reason::Is(fact));
    }

    /// A variable, a call or a field of the script's own table: by where it came from, or by name.
    fn explain_handed_over(&mut self, id: Id) {
        let found = self.found;
        let is_passing = |id: &Id| !matches!(self.get(*id).at.expr.kind, ExprKind::Binary(..));
        let mut lineage: Vec<Id> = self.replay.lineage(id).take(MOST_STEPS).collect();
        lineage.truncate(lineage.iter().take_while(|id| is_passing(id)).count() + 1);
        let first = lineage[lineage.len() - 1];
        let origin = self.get(first);
        match &origin.at.expr.kind {
            // A sum or a count says more by its name than by its last step.
            ExprKind::Binary(op, ..) if op.is_arithmetic() => {
                self.state(id);
                self.explain_all(origin.guard.as_slice());
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) => self.explain(first),
            ExprKind::Call { .. } => self.explain_all(origin.operands.get(1..).unwrap_or(&[])),
            ExprKind::MethodCall { .. } => self.explain_all(&origin.operands),
            ExprKind::Index { .. } => match (self.selector(first), origin.operands.first()) {
                (Some(key), _) => self.explain(key),
                (None, Some(&table)) => self.explain_handed_over(table),
                (None, None) => {}
            },
            _ => {
                if let Seen::Number(_) = origin.value {
                    self.state(id);
                }
                let selectors: Vec<Id> = lineage.iter().filter_map(|&l| self.selector(l)).collect();
                self.explain_all(&selectors);
                let mut inner = Inquiry {
                    reasons: Vec::new(),
                    ..*self
                };
                if selectors.is_empty() {
                    inner.explain_course(&lineage[1..], &self.rivals(&lineage), id);
                }
                (self.steps, self.searches) = (inner.steps, inner.searches);
                inner
                    .reasons
                    .into_iter()
                    .for_each(|reason| self.add(reason));
            }
        }
        if self.found == found && !matches!(self.get(id).value, Seen::Table(_)) {
            self.state(id);
        }
    }

    fn state(&mut self, id: Id) {
        self.add(Reason::Is(self.replay.fact(id)));
    }

    fn add(&mut self, reason: Reason) {
        self.found += 1;
        let is_same = |known: &Reason| match (known, &reason) {
            (Reason::Is(a), Reason::Is(b)) => a.is_about_the_same_as(b),
            (known, reason) => known == reason,
        };
        if !self.reasons.iter().any(is_same) {
            self.reasons.push(reason);
        }
    }
}

impl Fact {
    fn is_about_the_same_as(&self, other: &Fact) -> bool {
        self.field == other.field && (self.field.is_some() || self.text == other.text)
    }
}

impl Rivals<'_> {
    /// `function` is the one that holds the statement.
    fn are_in(&self, statement: &Statement, function: Option<&Span>) -> bool {
        let mut found = false;
        Node::Statement(statement).walk(|node, _| {
            if let Node::Statement(inner) = node {
                found |= match &inner.kind {
                    StatementKind::Return(_) => self.functions.contains(&function),
                    StatementKind::Goto(_) => self.key.is_some(),
                    StatementKind::Assign { targets, .. } => targets.iter().any(|t| self.is(t)),
                    _ => false,
                };
            }
        });
        found
    }

    fn is(&self, target: &Expr) -> bool {
        match (&target.kind, self.key) {
            (ExprKind::Index { key, .. }, Some(wanted)) => {
                matches!(&key.kind, ExprKind::String(key) if key == wanted.as_bytes())
            }
            (ExprKind::Index { object, .. }, None) => self.is(object),
            _ => Variable::of(target).is_some_and(|target| self.variables.contains(&target)),
        }
    }
}

fn is_constant(expr: &Expr) -> bool {
    let expr = expr.without_parentheses();
    literal(expr).is_some() || matches!(expr.kind, ExprKind::Table(_))
}
