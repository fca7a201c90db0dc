//! Counting a run's fuel and memory.

use std::cell::Cell;

use piccolo::Fuel;

use crate::limits::{BYTES_PER_FUEL, MEMORY_BYTES};

/// piccolo counts one unit for an instruction, and gopher-lua takes about this many for the same.
const FUEL_PER_INSTRUCTION: u64 = 6;
/// What piccolo counts for a call into the host, with the instructions that prepare it.
const COUNTED_PER_HOST_CALL: u64 = 30;

/// Why a run was stopped. No `pcall` sees this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time,
    Memory,
}

pub struct Meter {
    given: u64,
    /// What was left when the current slice of the run began.
    fuel: Cell<u64>,
    /// Charged by the host and not yet passed on to piccolo's count.
    owed: Cell<u64>,
    /// The part of that count in the current slice that is for calls into the host.
    in_host: Cell<u64>,
    memory_ceiling: Cell<usize>,
    halt: Cell<Option<Halt>>,
}

impl Meter {
    pub fn new(fuel: u64) -> Meter {
        Meter {
            given: fuel,
            fuel: Cell::new(fuel),
            owed: Cell::new(0),
            in_host: Cell::new(0),
            memory_ceiling: Cell::new(usize::MAX),
            halt: Cell::new(None),
        }
    }

    /// Starts counting: the libraries and the resource, which hold `memory`, are free.
    pub fn start(&self, memory: usize) {
        self.owed.set(0);
        self.memory_ceiling.set(memory + MEMORY_BYTES);
    }

    /// Records work that is done. The run stops after the current call if that was too much.
    pub fn charge(&self, fuel: usize) {
        self.owed.set(self.owed.get().saturating_add(fuel as u64));
    }

    pub fn charge_bytes(&self, bytes: usize) {
        self.charge(bytes / BYTES_PER_FUEL);
    }

    pub fn fuel_left(&self) -> u64 {
        self.fuel.get().saturating_sub(self.owed.get())
    }

    pub fn fuel_burnt(&self) -> u64 {
        self.given - self.fuel_left()
    }

    /// How much more may be allocated when `used` bytes are.
    pub fn memory_left(&self, used: usize) -> usize {
        self.memory_ceiling.get().saturating_sub(used)
    }

    pub fn stop(&self, halt: Halt) {
        self.halt.set(self.halt.get().or(Some(halt)));
    }

    pub fn halt(&self) -> Option<Halt> {
        self.halt.get()
    }

    /// Ends a call into the host.
    pub(super) fn settle(&self, slice: &mut Fuel) {
        let owed = self.owed.take().try_into().unwrap_or(i32::MAX);
        slice.consume(owed);
        self.in_host
            .update(|so_far| so_far + owed as u64 + COUNTED_PER_HOST_CALL);
        if self.halt.get().is_some() {
            slice.interrupt();
        }
    }

    pub(super) fn end_slice(&self, counted: u64) {
        let instructions = counted.saturating_sub(self.in_host.take());
        let spent = counted + instructions * (FUEL_PER_INSTRUCTION - 1);
        self.fuel.set(self.fuel.get().saturating_sub(spent));
        if self.fuel.get() == 0 {
            self.stop(Halt::Time);
        }
    }
}
