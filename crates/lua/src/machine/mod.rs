//! The host side of a run: what compiled code and the library call into.

mod arguments;
mod call;
mod compare;
mod concat;
mod frame;
mod host;
mod index;
mod json;
mod metatable;
mod meter;
mod probe;
mod raise;
mod run;
mod table;
mod traceback;
pub mod value;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use gc_arena::lock::Lock;
use gc_arena::{Collect, Gc};
use healthpad_manifest::Span;
use piccolo::{Closure, Context, Function, FunctionPrototype};

use crate::limits::OUTPUT_BYTES;
use crate::lower::{Program, Site};
use crate::script::Dialect;
use crate::trace::Log;
pub use call::{Call, Flow, Native, Step, Task};
pub use compare::Comparison;
pub use frame::Frame;
pub use index::Found;
pub use meter::{Halt, Meter};
pub use raise::{Outcome, Raised};
pub use run::run;
pub use table::{Array, Table};
pub use value::Value;

/// A handle on the running machine.
#[derive(Clone, Copy)]
pub struct Vm<'gc> {
    pub ctx: Context<'gc>,
    pub roots: Roots<'gc>,
}

pub type Roots<'gc> = Gc<'gc, RootValues<'gc>>;

/// The machine's own Lua values.
#[derive(Collect)]
#[collect(no_drop)]
pub struct RootValues<'gc> {
    pub globals: Table<'gc>,
    /// Values that the library keeps out of a script's reach, by name.
    pub registry: Table<'gc>,
    /// Maps a function to the table that `setfenv` gave it.
    environments: Table<'gc>,
    /// Maps a userdata, or the name of another type, to its metatable.
    metatables: Table<'gc>,
    addresses: Table<'gc>,
    /// The frame of the native function that is about to start.
    entering: Gc<'gc, Lock<Option<Frame<'gc>>>>,
    /// The frame that raised the last error, if that error has a traceback.
    traced_back: Gc<'gc, Lock<Option<Frame<'gc>>>>,
    #[collect(require_static)]
    state: Rc<State>,
}

/// What a run keeps outside the Lua heap.
pub struct State {
    pub meter: Meter,
    pub dialect: Dialect,
    /// The generator behind `math.random`.
    pub random_state: Cell<u64>,
    now: i64,
    read_clock: Cell<bool>,
    merged_nils: RefCell<Vec<Span>>,
    /// Whether any value may be [unset](crate::lower::Op::Unset).
    has_unset: Cell<bool>,
    output: RefCell<Vec<u8>>,
    sites: RefCell<Vec<Site>>,
    last_site: Cell<Option<usize>>,
    /// Where the last error was raised.
    blamed_site: Cell<Option<usize>>,
    log: RefCell<Log>,
    tables_numbered: Cell<u32>,
}

impl Deref for Vm<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.roots.state
    }
}

impl State {
    /// Seconds since 1970. The run is marked as depending on them.
    pub fn read_clock(&self) -> i64 {
        self.read_clock.set(true);
        self.now
    }

    pub fn print(&self, bytes: &[u8]) {
        let mut output = self.output.borrow_mut();
        // One byte more than is shown tells that something was cut.
        let room = (OUTPUT_BYTES + 1).saturating_sub(output.len());
        output.extend(bytes.iter().take(room));
    }

    pub fn site_count(&self) -> usize {
        self.sites.borrow().len()
    }
}

impl<'gc> Vm<'gc> {
    /// A fixed string, such as a field name.
    pub fn name(self, name: &'static str) -> Value<'gc> {
        Value::String(piccolo::String::from_static(&self.ctx, name))
    }

    /// Call [`Vm::reserve`] before building bytes whose length the script chooses.
    pub fn string(self, bytes: impl AsRef<[u8]>) -> Value<'gc> {
        self.meter.charge_bytes(bytes.as_ref().len());
        Value::String(piccolo::String::from_slice(&self.ctx, bytes))
    }

    /// Like [`Vm::string`], without a copy.
    pub fn owned_string(self, bytes: Vec<u8>) -> Value<'gc> {
        Value::String(piccolo::String::from_buffer(&self.ctx, bytes.into()))
    }

    /// Pays for work before it is done, and stops the run when the fuel is gone.
    pub fn burn(self, fuel: usize) -> Outcome<'gc, ()> {
        self.meter.charge(fuel);
        match self.meter.fuel_left() {
            0 => Err(self.halt(Halt::Time)),
            _ => Ok(()),
        }
    }

    /// Stops the run unless this much can be allocated and filled.
    pub fn reserve(self, bytes: usize) -> Outcome<'gc, ()> {
        if bytes > self.memory_left() {
            return Err(self.halt(Halt::Memory));
        }
        self.meter.charge_bytes(bytes);
        Ok(())
    }

    pub fn memory_left(self) -> usize {
        let used = self.ctx.metrics().total_allocation();
        self.meter.memory_left(used)
    }

    pub fn halt(self, halt: Halt) -> Raised<'gc> {
        self.meter.stop(halt);
        Raised(Value::Nil)
    }

    /// Where a function looks for globals.
    pub fn environment(self, function: Function<'gc>) -> Table<'gc> {
        let own = self.roots.environments.get(self, function.into());
        Table::of(own).unwrap_or(self.roots.globals)
    }

    pub fn set_environment(self, function: Function<'gc>, environment: Table<'gc>) {
        if environment != self.environment(function) {
            let environments = self.roots.environments;
            environments.set_entry(self, function.into(), environment.into());
        }
    }

    /// The program's sites must be numbered from [`State::site_count`].
    pub fn load(self, program: &Program) -> Function<'gc> {
        let ctx = self.ctx;
        self.sites.borrow_mut().extend_from_slice(&program.sites);
        let name = ctx.intern_static(b"");
        let prototype =
            FunctionPrototype::from_compiled_map_strings(&ctx, name, &program.main, |bytes| {
                piccolo::String::from_slice(&ctx, bytes)
            });
        let closure = Closure::new(&ctx, prototype, None);
        closure.expect("a chunk has no upvalues").into()
    }
}
