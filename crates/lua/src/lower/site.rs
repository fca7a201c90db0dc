//! The places where compiled code hands over to the host.

use std::rc::Rc;

use healthpad_manifest::Span;

use crate::syntax::BinaryOp;
use crate::trace::Probe;

#[derive(Clone, Debug)]
pub struct Site {
    pub op: Op,
    pub line: u32,
    pub span: Span,
    /// Where the function around it starts, or 0 outside of any.
    pub function_line: u32,
    /// The name of the chunk, when it is not the script itself but text that it loaded.
    pub loaded_chunk: Option<Rc<str>>,
    /// What a call names its function, for `bad argument #1 to NAME`.
    pub callee: Option<Rc<str>>,
    /// About how many of gopher-lua's stack slots the function holds here.
    pub slots: usize,
}

/// What the host does at a site, and with which operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// name
    GetGlobal,
    /// name, value
    SetGlobal,
    /// object, key
    Index,
    /// object, key, value
    SetIndex,
    /// left, right
    Arithmetic(BinaryOp),
    /// left, right. The result is only truthy or falsy.
    Compare(BinaryOp),
    Negate,
    Length,
    /// every operand of a chain
    Concat,
    NewTable,
    /// table, key, value
    SetField,
    /// table, first index, values
    SetItems,
    /// The varargs, to become the `arg` table.
    PackArguments,
    /// A new closure, which inherits the environment.
    Adopt,
    /// function, arguments
    Call,
    TailCall,
    /// start, limit, step
    PrepareFor,
    /// Nothing, but a timeout in an empty loop then has a line.
    Tick,
    /// Asks whether `pcall` has caught an error since the last time.
    WasInterrupted,
    /// Nothing, but the run notes that it has passed a `nil` that older releases miscompile.
    MergedNil,
    /// Asks for what gopher-lua has in a register that a call has left: not even nil.
    Unset,
    /// The values to write in the log of a traced run.
    Probe(Probe),
}

impl Op {
    /// Lua reads a local operand of these in place, so only after the other operands have run.
    pub fn reads_locals_last(self) -> bool {
        matches!(
            self,
            Op::Index | Op::SetIndex | Op::SetField | Op::Arithmetic(_) | Op::Compare(_)
        )
    }

    /// Whether a call or `...` as the last operand gives all its values.
    pub fn takes_many(self) -> bool {
        matches!(self, Op::Call | Op::TailCall | Op::SetItems)
    }
}
