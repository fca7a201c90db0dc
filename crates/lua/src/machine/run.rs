//! One run from start to finish, in a fresh machine.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gc_arena::lock::Lock;
use gc_arena::{Gc, Rootable};
use healthpad_manifest::go::to_utf8;
use piccolo::{Context, Executor, Fuel, Lua, StashedExecutor, UserData, Variadic};

use super::value::type_name;
use super::{Halt, Meter, Raised, RootValues, Roots, State, Table, Value, Vm, json, traceback};
use crate::error::{Error, ErrorKind};
use crate::library;
use crate::limits::{MEMORY_BYTES, MESSAGE_BYTES, OUTPUT_BYTES};
use crate::lower::Program;
use crate::script::{Input, Returned, Run};
use crate::trace::Log;

/// Garbage is collected between slices of this much fuel.
const SLICE: i32 = 1 << 14;

/// Near the memory limit, all garbage goes each time the heap has grown by this much, so that the
/// limit counts what a script holds.
const COLLECT_EVERY: usize = MEMORY_BYTES / 8;

type StoredRoots = Rootable![Roots<'_>];

/// The log is empty unless the program has probes. What the run takes of `fuel` is added to `burnt`.
pub fn run(program: &Program, input: &Input, fuel: u64, burnt: &Cell<u64>) -> (Run, Log) {
    let state = Rc::new(State {
        meter: Meter::new(fuel),
        dialect: input.dialect,
        merged_nils: RefCell::default(),
        has_unset: Cell::new(false),
        random_state: Cell::new(0),
        now: input.now,
        read_clock: Cell::new(false),
        output: RefCell::default(),
        sites: RefCell::default(),
        last_site: Cell::new(None),
        blamed_site: Cell::new(None),
        log: RefCell::default(),
        tables_numbered: Cell::new(0),
    });
    let mut lua = Lua::empty();
    let (roots, executor) = lua.enter(|ctx| {
        let vm = new_machine(ctx, state.clone());
        library::install(vm, input.libraries);
        let globals = vm.roots.globals;
        // First, so that the numbers of its tables start at 0.
        let object = json::decode(vm, input.object);
        if !input.dialect.lacks_action_params {
            let params = input.params.iter().cloned().collect();
            globals.set_field(vm, "actionParams", json::decode(vm, &params));
        }
        globals.set_field(vm, "obj", object);
        let executor = Executor::start(ctx, vm.thread_start(vm.load(program), None), ());
        let roots = UserData::new::<StoredRoots>(&ctx, vm.roots);
        (ctx.stash(roots), ctx.stash(executor))
    });

    let result = match drive(&mut lua, &executor, &state.meter) {
        Some(halt) => Err(state.halted(halt)),
        None => lua.enter(|ctx| {
            let roots = ctx.fetch(&roots).downcast::<StoredRoots>();
            let roots = *roots.expect("these are the roots stored above");
            result(Vm { ctx, roots }, ctx.fetch(&executor))
        }),
    };
    let run = Run {
        result,
        output: cut(&state.output.borrow(), OUTPUT_BYTES),
        read_clock: state.read_clock.get(),
        merged_nils: state.merged_nils.take(),
    };
    let cut = state.meter.halt().is_some();
    // A run that memory stops has burnt little, but was no quicker for it.
    let left = if cut { 0 } else { state.meter.fuel_left() };
    burnt.set(burnt.get() + fuel - left);
    (
        run,
        Log {
            cut,
            ..state.log.take()
        },
    )
}

fn new_machine(ctx: Context<'_>, state: Rc<State>) -> Vm<'_> {
    let roots = RootValues {
        globals: Table::new(ctx),
        registry: Table::new(ctx),
        environments: Table::new(ctx),
        metatables: Table::new(ctx),
        addresses: Table::new(ctx),
        entering: Gc::new(&ctx, Lock::new(None)),
        traced_back: Gc::new(&ctx, Lock::new(None)),
        state,
    };
    let roots = Gc::new(&ctx, roots);
    Vm { ctx, roots }
}

fn drive(lua: &mut Lua, executor: &StashedExecutor, meter: &Meter) -> Option<Halt> {
    meter.start(lua.total_memory());
    let mut collected_at = lua.total_memory();
    loop {
        let mut fuel = Fuel::with(SLICE);
        let finished = lua.enter(|ctx| ctx.fetch(executor).step(ctx, &mut fuel));
        meter.end_slice(SLICE.abs_diff(fuel.remaining()).into());
        if finished || meter.halt().is_some() {
            return meter.halt();
        }
        collected_at = collected_at.min(lua.total_memory());
        if lua.total_memory() > collected_at + COLLECT_EVERY {
            lua.gc_collect();
            collected_at = lua.total_memory();
            if meter.memory_left(collected_at) == 0 {
                return Some(Halt::Memory);
            }
        }
    }
}

fn result<'gc>(vm: Vm<'gc>, executor: Executor<'gc>) -> Result<Returned, Error> {
    let finished = executor.take_result::<Variadic<Vec<Value>>>(vm.ctx);
    let values = finished.expect("the run has finished").map_err(|error| {
        let Raised(value) = Raised::from_piccolo(vm, error);
        let text = cut(&vm.display(value), MESSAGE_BYTES);
        let frame = vm.roots.traced_back.get();
        Error {
            traceback: frame.map_or(String::new(), |frame| traceback::of(vm, frame)),
            ..vm.error_at(vm.blamed_site.get(), ErrorKind::Runtime, text)
        }
    })?;
    let last = values.last().copied().unwrap_or_default();
    vm.log.borrow_mut().result = vm.see(last);
    match Table::of(last) {
        Some(table) => json::encode(vm, table).map(Returned::Table),
        None if last.is_nil() => Ok(Returned::Nil),
        None => Ok(Returned::Other(type_name(last))),
    }
}

impl State {
    fn halted(&self, halt: Halt) -> Error {
        let site = self.last_site.get();
        let position = site.map_or(String::new(), |site| self.sites.borrow()[site].position());
        let (kind, cause) = match halt {
            Halt::Time => (ErrorKind::Timeout, "context deadline exceeded".to_owned()),
            Halt::Memory => {
                let limit = MEMORY_BYTES >> 20;
                let cause =
                    format!("the script needs more than {limit} MiB of memory, healthpad's limit");
                (ErrorKind::Limit, cause)
            }
        };
        self.error_at(site, kind, format!("{position} {cause}"))
    }

    fn error_at(&self, site: Option<usize>, kind: ErrorKind, text: String) -> Error {
        let sites = self.sites.borrow();
        let site = site.map(|site| &sites[site]);
        let site = site.filter(|site| site.loaded_chunk.is_none());
        Error {
            line: site.map(|site| site.line),
            span: site.map(|site| site.span.clone()),
            ..Error::without_place(kind, text)
        }
    }
}

fn cut(bytes: &[u8], limit: usize) -> String {
    match bytes.split_at_checked(limit) {
        Some((kept, [_, ..])) => format!("{}\n… cut at {} KiB", to_utf8(kept), limit >> 10),
        _ => to_utf8(bytes),
    }
}
