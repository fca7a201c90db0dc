//! One pass over a script's tree, for all resources at once.
//!
//! Calls are followed into their functions, branches are merged, and a loop over a part of the
//! resource is summed up. What is not understood becomes an unknown, which does harm only if the
//! status turns out to depend on it. Where the script would crash, the pass may conclude anything.

mod expressions;
mod flow;
mod library;
mod loops;
mod result;
mod state;
mod summary;
mod tables;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use healthpad_lua::syntax::{
    Arm, Block, Expr, ExprKind, Function, LocalId, Node, Statement, StatementKind, Tree, walk,
};
use healthpad_manifest::Span;

use crate::Refusal;
use crate::logic::{Atom, Choice, Condition, Kind, Solver, Term};
use flow::{Flow, Jump};
pub use result::Ending;
use state::{Leaf, MAX_SIZE, Place, State, Value};

/// Calls, blocks and expressions inside one another.
const MAX_DEPTH: usize = 200;
/// A statement or an expression takes about as long as this many of the solver's steps.
const STEPS_PER_NODE: usize = 30;

type Understood<T> = Result<T, Refusal>;

pub struct Reading {
    pub endings: Choice<Ending>,
    /// When a field is `false` that the script uses as no boolean can be used.
    pub ill_typed: Condition,
    /// The blocks that no resource can enter.
    pub dead: Vec<Span>,
    /// The paths that the script takes for lists, and not maps.
    pub lists: HashSet<String>,
}

struct Pass<'t> {
    solver: &'t mut Solver,
    /// What holds wherever the code in hand runs.
    given: Vec<Condition>,
    line: u32,
    depth: usize,
    /// Numbers tables and unknown tests.
    made: usize,
    functions: Vec<&'t Function>,
    running: Vec<usize>,
    /// The items of the open loops.
    items: Vec<Term>,
    /// Each word that the script has as a string, since any may be a key.
    strings: BTreeSet<Rc<str>>,
    lists: HashSet<String>,
    /// The paths that are used as no boolean can be, and those that are compared with one.
    not_booleans: HashSet<String>,
    booleans: HashSet<String>,
    /// For each block of an `if` that was come to, by its start: its end, and whether it was entered.
    blocks: BTreeMap<usize, (usize, bool)>,
}

pub fn read(tree: &Tree, solver: &mut Solver) -> Understood<Reading> {
    let mut strings = BTreeSet::new();
    walk(&tree.body, |node, _| {
        if let Node::Expr(Expr {
            kind: ExprKind::String(text),
            ..
        }) = node
        {
            strings.extend(
                str::from_utf8(text)
                    .ok()
                    .filter(|text| !text.contains(' '))
                    .map(Rc::from),
            );
        }
    });
    let mut pass = Pass {
        solver,
        given: Vec::new(),
        line: 1,
        depth: 0,
        made: 0,
        functions: Vec::new(),
        running: Vec::new(),
        items: Vec::new(),
        strings,
        lists: HashSet::new(),
        not_booleans: HashSet::new(),
        booleans: HashSet::new(),
        blocks: BTreeMap::new(),
    };
    let mut state = State::default();
    state.set(
        Place::Global("obj".into()),
        Value::term(Term::new(Kind::Resource)),
    );
    let flow = pass.block(&tree.body, state)?;
    let (endings, ill_typed) = pass.endings(flow)?;
    pass.go_on()?;
    let dead = pass
        .blocks
        .iter()
        .filter(|(_, (_, is_entered))| !is_entered);
    Ok(Reading {
        endings,
        ill_typed,
        dead: dead.map(|(start, (end, _))| *start..*end).collect(),
        lists: pass.lists,
    })
}

impl<'t> Pass<'t> {
    fn spend(&mut self, nodes: usize) {
        self.solver.spend(nodes.saturating_mul(STEPS_PER_NODE));
    }

    fn go_on(&mut self) -> Understood<()> {
        self.spend(1);
        match self.solver.is_spent() || self.depth > MAX_DEPTH {
            true => Err(Refusal::too_large(self.line)),
            false => Ok(()),
        }
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Understood<T>) -> Understood<T> {
        self.go_on()?;
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    fn refusal(&self, why: impl Into<String>) -> Refusal {
        Refusal::at(self.line, why)
    }

    fn unknown(&mut self, why: Refusal) -> Condition {
        self.made += 1;
        Condition::of(Atom::Unknown(self.made, Rc::new(why)))
    }

    fn block(&mut self, block: &'t Block, state: State) -> Understood<Flow> {
        let (mut flow, known) = (Flow::on(state), self.given.len());
        let mut locals = Vec::new();
        for statement in block {
            match &statement.kind {
                StatementKind::Label(label) => {
                    flow = self.land(flow, |jump| jump == Jump::Goto(*label));
                    self.given.truncate(known);
                }
                StatementKind::Local { names, .. } => locals.extend(names),
                StatementKind::LocalFunction { name, .. } => locals.push(*name),
                _ => {}
            }
            if let Some(state) = flow.next.take() {
                self.line = statement.line;
                self.spend(state.entries().len() / 4);
                let later = self.deeper(|pass| pass.statement(statement, state))?;
                self.given.extend(later.stays());
                flow.then(later)?;
            }
        }
        self.given.truncate(known);
        // The script's own locals stay for the functions that it returns through.
        if self.depth > 0 {
            self.forget(&locals, &mut flow);
        }
        Ok(flow)
    }

    fn forget(&mut self, locals: &[LocalId], flow: &mut Flow) {
        let states = flow.exits.iter_mut().map(|exit| &mut exit.state);
        for state in states.chain(&mut flow.next).filter(|_| !locals.is_empty()) {
            self.spend(locals.len() + state.entries().len() / 4);
            locals
                .iter()
                .for_each(|local| state.remove(&Place::Local(*local)));
        }
    }

    fn statement(&mut self, statement: &'t Statement, mut state: State) -> Understood<Flow> {
        let line = statement.line;
        match &statement.kind {
            StatementKind::Local { names, values } => {
                let values = self.values(values, &mut state)?;
                declare(names, values, &mut state);
            }
            StatementKind::LocalFunction { name, function } => {
                let function = self.value(function, &mut state)?;
                state.set(Place::Local(*name), function);
            }
            StatementKind::Assign { targets, values } => {
                let values = padded(self.values(values, &mut state)?);
                for (target, value) in targets.iter().zip(values) {
                    self.assign(target, value, &mut state)?;
                }
            }
            StatementKind::Call(call) => drop(self.value(call, &mut state)?),
            StatementKind::Do(block) => return self.block(block, state),
            StatementKind::If { arms, otherwise } => {
                return self.arms(arms, otherwise.as_ref(), state);
            }
            StatementKind::While { .. } | StatementKind::Repeat { .. } => {
                return Err(self.refusal("only `for` loops can be summed up"));
            }
            StatementKind::NumericFor {
                variable,
                start,
                limit,
                step,
                body,
            } => {
                return self.numeric_for(variable, [start, limit], step.as_ref(), body, state);
            }
            StatementKind::GenericFor {
                variables,
                values,
                body,
            } => {
                return self.generic_for(variables, values, body, state);
            }
            StatementKind::Return(values) => {
                let values = self.values(values, &mut state)?;
                let jump = Jump::Return(values.len());
                for (at, value) in values.into_iter().enumerate() {
                    state.set(Place::Result(at), value);
                }
                return Ok(Flow::out(jump, line, state));
            }
            StatementKind::Break => return Ok(Flow::out(Jump::Break, line, state)),
            StatementKind::Goto(label) => return Ok(Flow::out(Jump::Goto(*label), line, state)),
            StatementKind::Label(_) => {}
        }
        Ok(Flow::on(state))
    }

    fn arms(
        &mut self,
        arms: &'t [Arm],
        otherwise: Option<&'t Block>,
        mut state: State,
    ) -> Understood<Flow> {
        let known = self.given.len();
        for block in arms.iter().map(|arm| &arm.body).chain(otherwise) {
            if let Some((first, last)) = block.first().zip(block.last()) {
                self.blocks
                    .entry(first.span.start)
                    .or_insert((last.span.end, false));
            }
        }
        let (mut taken, mut last) = (Vec::new(), otherwise);
        for arm in arms {
            self.line = arm.condition.line;
            let when = self.test(&arm.condition, &mut state)?;
            if !self.solver.allows(&self.given, &when) {
                continue;
            }
            if self.solver.implies(&self.given, &when) {
                last = Some(&arm.body);
                break;
            }
            self.given.push(when.clone());
            let flow = self.enter(&arm.body, state.clone())?;
            self.given.pop();
            self.given.push(when.not());
            taken.push((when, flow));
        }
        let mut flow = match last {
            Some(block) => self.enter(block, state)?,
            None => Flow::on(state),
        };
        self.given.truncate(known);
        for (when, then) in taken.into_iter().rev() {
            self.go_on()?;
            flow = self.either(&when, then, flow);
        }
        match flow.exits.iter().find(|exit| exit.when.size() > MAX_SIZE) {
            Some(exit) => Err(Refusal::too_large(exit.line)),
            None => Ok(flow),
        }
    }

    fn enter(&mut self, block: &'t Block, state: State) -> Understood<Flow> {
        if let Some((first, last)) = block.first().zip(block.last()) {
            self.blocks.insert(first.span.start, (last.span.end, true));
        }
        self.block(block, state)
    }

    /// Runs code for each thing that a value may be.
    fn for_each_case(
        &mut self,
        value: &Value,
        state: &State,
        run: &mut dyn FnMut(&mut Self, &Leaf, State) -> Understood<Flow>,
    ) -> Understood<Flow> {
        let (value, mut flow) = (value.within(&self.given, self.solver), None);
        for (when, leaf) in value.cases().iter().rev() {
            self.go_on()?;
            let then = run(self, leaf, state.clone())?;
            flow = Some(match flow {
                Some(otherwise) => self.either(when, then, otherwise),
                None => then,
            });
        }
        Ok(flow.expect("a value has a case"))
    }
}

fn padded(values: Vec<Value>) -> impl Iterator<Item = Value> {
    values.into_iter().chain(std::iter::repeat_with(Value::nil))
}

fn declare(names: &[LocalId], values: Vec<Value>, state: &mut State) {
    for (name, value) in names.iter().zip(padded(values)) {
        state.set(Place::Local(*name), value);
    }
}
