//! Where gopher-lua up to 1.1.1 miscompiles `nil`.
//!
//! One instruction loads nil into the registers `a..=b`. If the very next one would load it into
//! register `a + b`, the compiler widens the first instead. That also clears the registers in between,
//! and a jump that lands between the two loads misses the second.
//!
//! `statement` and `expression` work out what that compiler does with each register, as a list of
//! [`Step`]s. `harm` follows the steps, and keeps the merges whose result the script can read.

mod expression;
mod harm;
mod statement;

use std::ops::Range;

use healthpad_manifest::Span;

use crate::syntax::{Block, LocalId, Tree};

/// A `nil`, or a variable that is given no value, which is merged with the `nil` before it to ill effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergedNil {
    pub span: Span,
    pub harm: Harm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// A jump can miss it, which leaves whatever was there.
    Skipped,
    /// It also clears this local, or else a value that has no name, such as a loop's counter.
    Clears(Option<LocalId>),
}

pub fn find(tree: &Tree) -> Vec<MergedNil> {
    let merges = faulty_functions(tree).into_iter().flat_map(|it| it.merges);
    let found = |merge: Merge| {
        let (span, harm) = (merge.span.clone(), merge.harm?);
        Some(MergedNil { span, harm })
    };
    merges.filter_map(found).collect()
}

/// Those with a merge that does harm.
pub(crate) fn faulty_functions(tree: &Tree) -> Vec<Compiled<'_>> {
    let mut compiler = Compiler {
        tree,
        function: Compiled::default(),
        enclosing: Vec::new(),
        homes: vec![Home::default(); tree.locals.len()],
        labels: Vec::new(),
        made_labels: 0,
        loop_exit: 0,
        budget: harm::BUDGET,
        faulty: Vec::new(),
    };
    compiler.body(&tree.body);
    compiler.faulty
}

/// One of gopher-lua's.
pub(crate) type Register = usize;
type Label = usize;

/// A function as gopher-lua compiles it.
#[derive(Default)]
pub(crate) struct Compiled<'t> {
    pub body: Option<&'t Block>,
    /// How many registers the parameters take, with `arg`.
    pub parameters: usize,
    /// Each with the expression or name that it belongs to, if it sets a register.
    pub steps: Vec<(Step, Option<&'t Span>)>,
    pub merges: Vec<Merge<'t>>,
    /// What each register in scope holds. A loop's own state has no name.
    locals: Vec<Option<LocalId>>,
    /// The step of the last instruction, if that loads nil.
    last_nil: Option<usize>,
    /// Whether a label has come since then.
    is_joined: bool,
}

#[derive(Clone)]
pub(crate) enum Step {
    Read(Register),
    Write(Range<Register>),
    /// A call or a loop writes these, and leaves all above them unset.
    Results(Range<Register>),
    Nil(Range<Register>),
    /// Where this merge's second load would have been.
    Dropped(usize),
    Jump(Label),
    /// A jump that may not be taken.
    Branch(Label),
    Return,
}

pub(crate) struct Merge<'t> {
    pub span: &'t Span,
    /// The step that was widened.
    pub first: usize,
    /// What the second load is for.
    pub loaded: Range<Register>,
    /// Whether that is a local which is already in scope.
    pub is_assignment: bool,
    /// The locals that are cleared in passing, and whose value is still needed.
    pub cleared: Vec<Register>,
    pub harm: Option<Harm>,
    /// All that are cleared in passing, and then the loaded ones if a jump lands between the loads.
    suspects: Vec<harm::Suspect>,
}

struct Compiler<'t> {
    tree: &'t Tree,
    function: Compiled<'t>,
    /// Outermost first.
    enclosing: Vec<Compiled<'t>>,
    homes: Vec<Home>,
    /// The step that each leads to. The script's own labels have the even numbers.
    labels: Vec<usize>,
    made_labels: usize,
    loop_exit: Label,
    budget: usize,
    faulty: Vec<Compiled<'t>>,
}

#[derive(Clone, Copy, Default)]
struct Home {
    /// How many functions enclose the one that declares the local.
    depth: usize,
    register: Register,
    is_captured: bool,
}

impl<'t> Compiler<'t> {
    /// The first register that no local holds.
    fn top(&self) -> Register {
        self.function.locals.len()
    }

    /// A step that is no instruction of its own.
    fn note(&mut self, step: Step, span: Option<&'t Span>) {
        self.function.steps.push((step, span));
    }

    /// Any instruction but a load of nil.
    fn instruction(&mut self) {
        self.function.last_nil = None;
    }

    fn emit(&mut self, step: Step, span: Option<&'t Span>) {
        self.note(step, span);
        self.instruction();
    }

    fn write(&mut self, register: Register, span: &'t Span) {
        self.emit(Step::Write(register..register + 1), Some(span));
    }

    fn label(&mut self) -> Label {
        self.made_labels += 1;
        2 * self.made_labels - 1
    }

    fn place(&mut self, label: Label) {
        if self.labels.len() <= label {
            self.labels.resize(label + 1, 0);
        }
        self.labels[label] = self.function.steps.len();
        self.function.is_joined = true;
    }

    fn load_nil(&mut self, loaded: Range<Register>, is_assignment: bool, span: &'t Span) {
        let function = &mut self.function;
        if let Some(first) = function.last_nil
            && let (Step::Nil(widened), _) = &mut function.steps[first]
            && widened.start + widened.end - 1 == loaded.start
        {
            let between = widened.end..loaded.start;
            widened.end = loaded.end;
            let skipped = loaded.clone().filter(|_| self.function.is_joined);
            let suspects = between.chain(skipped);
            let merge = Merge {
                suspects: suspects.map(|register| self.suspect(register)).collect(),
                span,
                first,
                loaded,
                is_assignment,
                cleared: Vec::new(),
                harm: None,
            };
            self.note(Step::Dropped(self.function.merges.len()), Some(span));
            return self.function.merges.push(merge);
        }
        (function.last_nil, function.is_joined) = (Some(function.steps.len()), false);
        self.note(Step::Nil(loaded), Some(span));
    }

    fn declare(&mut self, local: LocalId) {
        self.homes[local.0] = Home {
            depth: self.enclosing.len(),
            register: self.top(),
            is_captured: false,
        };
        self.function.locals.push(Some(local));
    }

    /// None for a local of an outer function, which is captured by this.
    fn register_of(&mut self, local: LocalId) -> Option<Register> {
        let home = &mut self.homes[local.0];
        let Some(owner) = self.enclosing.get_mut(home.depth) else {
            return Some(home.register);
        };
        home.is_captured = true;
        owner.steps.push((Step::Read(home.register), None));
        None
    }

    fn is_captured(&self, local: Option<LocalId>) -> bool {
        local.is_some_and(|local| self.homes[local.0].is_captured)
    }
}
