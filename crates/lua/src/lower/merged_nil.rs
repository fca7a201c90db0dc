//! A function in which gopher-lua up to 1.1.1 [miscompiles `nil`](crate::nil_fault).
//!
//! Every run notes that it passes such a place. To do as that compiler does, the function also keeps
//! a copy of each of gopher-lua's registers that a load can miss, and reads the copy instead.

use hashbrown::HashMap;
use healthpad_manifest::Span;

use super::bytecode::{Constant, Register};
use super::{Lowering, Op, Place};
use crate::nil_fault::{Compiled, Step};
use crate::syntax::Block;

/// Each costs a register. A load into any further one is run as it is written.
const MOST_COPIES: usize = 16;

pub struct Faulty<'a> {
    compiled: &'a Compiled<'a>,
    steps: HashMap<&'a Span, usize>,
    /// Holds what a call leaves behind in gopher-lua. The copies follow it.
    unset: Register,
    /// Which of gopher-lua's registers they are of.
    copied: Vec<usize>,
}

impl Faulty<'_> {
    /// Where we keep the local that gopher-lua has in this register.
    fn local(&self, register: usize) -> Register {
        match register.checked_sub(self.compiled.parameters) {
            Some(later) => self.unset + 1 + self.copied.len() + later,
            None => 1 + register,
        }
    }
}

impl<'a> Lowering<'a> {
    /// Call it once the parameters have their registers.
    pub(super) fn start_faulty(&mut self, body: &Block) -> Option<Faulty<'a>> {
        let is_it = |it: &&Compiled| it.body.is_some_and(|it| std::ptr::eq(it, body));
        let compiled = self.faulty_functions.iter().find(is_it)?;
        let mut faulty = Faulty {
            compiled,
            steps: HashMap::new(),
            unset: 0,
            copied: Vec::new(),
        };
        for (position, (_, span)) in compiled.steps.iter().enumerate() {
            if let Some(span) = span {
                faulty.steps.insert(span, position);
            }
        }
        if self.options.merges_nil {
            faulty.unset = self.push_op(Op::Unset, self.statement.clone(), []);
            let merges = compiled.merges.iter();
            let merges = merges.filter(|it| it.harm.is_some() && !it.is_assignment);
            for register in merges.flat_map(|merge| merge.loaded.clone()) {
                if faulty.copied.len() < MOST_COPIES && !faulty.copied.contains(&register) {
                    faulty.copied.push(register);
                    self.code.push_constant(Constant::Nil);
                }
            }
        }
        Some(faulty)
    }

    /// What stands at `span` has just left its values in the registers from `first` on.
    pub(super) fn mirror(&mut self, span: &Span, first: Register) {
        if let Some(faulty) = self.faulty.take() {
            if let Some(&position) = faulty.steps.get(span) {
                self.mirror_step(&faulty, position, first);
            }
            self.faulty = Some(faulty);
        }
    }

    fn mirror_step(&mut self, faulty: &Faulty, position: usize, first: Register) {
        let Compiled { steps, merges, .. } = faulty.compiled;
        let step = &steps[position].0;
        let mut skipped = None;
        match step {
            Step::Dropped(index) if merges[*index].harm.is_some() => {
                let merge = &merges[*index];
                let (line, span) = (self.statement.line, merge.span.clone());
                self.run_op(Op::MergedNil, Place { line, span }, []);
                if merge.is_assignment && self.options.merges_nil {
                    self.code.copy(first, faulty.local(merge.loaded.start));
                }
                skipped = Some(&merge.loaded).filter(|_| !merge.is_assignment);
            }
            Step::Nil(_) if self.options.merges_nil => {
                let own = merges[merges.partition_point(|it| it.first < position)..].iter();
                for merge in own.take_while(|it| it.first == position) {
                    let assigned = Some(&merge.loaded.start).filter(|_| merge.is_assignment);
                    for register in merge.cleared.iter().chain(assigned) {
                        self.code.load(faulty.local(*register), Constant::Nil);
                    }
                }
            }
            _ => {}
        }
        for (&register, copy) in faulty.copied.iter().zip(faulty.unset + 1..) {
            match (step, skipped) {
                (_, Some(loaded)) if loaded.contains(&register) => {
                    self.code.copy(first + register - loaded.start, copy);
                }
                (Step::Nil(set), _) if set.contains(&register) => {
                    self.code.load(copy, Constant::Nil);
                }
                (Step::Write(set) | Step::Results(set), _) if set.contains(&register) => {
                    self.code.copy(copy, first + register - set.start);
                }
                (Step::Results(set), _) if set.end <= register => {
                    self.code.copy(copy, faulty.unset);
                }
                _ => {}
            }
        }
    }

    /// Whether a `nil` may be something else, or a value be one that is unset.
    pub(super) fn is_miscompiled(&self) -> bool {
        self.options.merges_nil && !self.faulty_functions.is_empty()
    }
}
