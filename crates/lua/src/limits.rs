//! What one run may use.

/// Stands in for Argo CD's one second.
/// A fuzzer gets little, or it would spend its time in endless loops.
pub const FUEL: u64 = if cfg!(fuzzing) {
    2_000_000
} else {
    300_000_000
};

/// Copying or comparing this many bytes costs one unit of fuel.
pub const BYTES_PER_FUEL: usize = 8;

/// Memory that a script may hold, beyond the resource itself.
pub const MEMORY_BYTES: usize = 256 << 20;

/// gopher-lua's call stack, in frames.
pub const CALL_DEPTH: usize = 256;

/// gopher-lua's value stack, which `unpack` and `table.concat` also fill.
pub const VALUE_STACK: usize = 5120;

/// How many tables gopher-lua follows through `__index` or `__newindex`.
pub const METATABLE_CHAIN: usize = 100;

/// `print` output that is kept.
pub const OUTPUT_BYTES: usize = 64 << 10;

pub const RESULT_DEPTH: usize = 500;

pub const RESULT_BYTES: usize = 16 << 20;

/// The native stack that [`crate::Script`] needs for the most deeply nested script it accepts.
pub const STACK_BYTES: usize = 64 << 20;

/// The part of an error's text that is kept.
pub const MESSAGE_BYTES: usize = 64 << 10;

/// A trace follows a run for this many probes, or this much fuel, and is then cut.
pub const TRACE_EVENTS: usize = 50_000;
pub const TRACE_FUEL: u64 = FUEL / 20;

/// How many turns of each condition a trace keeps the values of.
pub const TRACE_TURNS: usize = 50;
