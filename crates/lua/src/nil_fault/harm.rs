//! Whether a merge matters: a register that was nil anyway, or is not read again, comes to no harm.

use super::{Compiler, Harm, Register, Step};
use crate::syntax::LocalId;

/// How many steps are followed for one script. Past that, every merge counts as harmful.
pub const BUDGET: usize = 2_000_000;

/// A register that a merge may leave with the wrong value.
#[derive(Clone, Copy)]
pub struct Suspect {
    register: Register,
    local: Option<LocalId>,
    is_in_scope: bool,
    /// A closure can set and read it at any call.
    is_captured: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nil,
    Anything,
    Wrong,
}

impl Compiler<'_> {
    pub(super) fn suspect(&self, register: Register) -> Suspect {
        let local = self.function.locals.get(register).copied().flatten();
        Suspect {
            register,
            local,
            is_in_scope: register < self.top(),
            is_captured: self.is_captured(local),
        }
    }

    /// For the function that has just been compiled.
    pub(super) fn find_harm(&mut self) {
        for index in 0..self.function.merges.len() {
            let loaded = self.function.merges[index].loaded.start;
            for suspect in std::mem::take(&mut self.function.merges[index].suspects) {
                let is_cleared = suspect.register < loaded;
                let is_operand = is_cleared && !suspect.is_in_scope;
                if !(is_operand || suspect.is_captured || self.is_misread(index, suspect.register))
                {
                    continue;
                }
                let merge = &mut self.function.merges[index];
                merge.harm.get_or_insert(match is_cleared {
                    true => Harm::Clears(suspect.local),
                    false => Harm::Skipped,
                });
                if is_cleared && !is_operand {
                    merge.cleared.push(suspect.register);
                }
            }
        }
    }

    /// Whether any way through the function reads what this merge has left wrong in the register.
    fn is_misread(&mut self, index: usize, register: Register) -> bool {
        let (steps, merge) = (&self.function.steps, &self.function.merges[index]);
        let Some(budget) = self.budget.checked_sub(steps.len()) else {
            return true;
        };
        self.budget = budget;
        let is_cleared = register < merge.loaded.start;
        let spoil = |content| match content {
            Content::Nil => Content::Nil,
            _ => Content::Wrong,
        };
        let mut seen = vec![0u8; steps.len()];
        let mut ways = vec![match register < self.function.parameters {
            true => (0, Content::Anything),
            false => (0, Content::Nil),
        }];
        while let Some((at, mut content)) = ways.pop() {
            let bit = 1 << content as u8;
            if seen[at] & bit != 0 {
                continue;
            }
            seen[at] |= bit;
            let mut next = at + 1;
            match &steps[at].0 {
                Step::Read(read) if *read == register && content == Content::Wrong => return true,
                Step::Write(set) if set.contains(&register) => content = Content::Anything,
                Step::Results(set) if set.start <= register => content = Content::Anything,
                Step::Nil(_) if is_cleared && at == merge.first => content = spoil(content),
                Step::Nil(set) if set.contains(&register) => content = Content::Nil,
                Step::Dropped(it) if !is_cleared && *it == index => content = spoil(content),
                Step::Jump(label) => next = self.labels[*label],
                Step::Branch(label) => ways.push((self.labels[*label], content)),
                Step::Return => continue,
                _ => {}
            }
            ways.push((next, content));
        }
        false
    }
}
