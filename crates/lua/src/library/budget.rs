//! Runs the pure code in [`crate::text`] on the machine's fuel and memory.

use crate::limits::FUEL;
use crate::machine::{Call, Halt, Outcome, Raised};
use crate::text::{Budget, Failure};

/// What Argo CD allows a run, and so what [`FUEL`] stands for.
const SECOND: u64 = 1_000_000_000;

impl<'gc> Call<'gc, '_> {
    /// Lends `work` all that the run has left, and charges for the time that it took.
    pub(super) fn budgeted<T>(
        &self,
        work: impl FnOnce(&mut Budget) -> Result<T, Failure>,
    ) -> Outcome<'gc, T> {
        let nanoseconds = self.vm.meter.fuel_left() * SECOND / FUEL;
        // Half, because a growing buffer takes up to twice what it holds.
        let bytes = self.vm.memory_left() / 2;
        let mut budget = Budget { nanoseconds, bytes };
        let result = work(&mut budget);
        let fuel = (nanoseconds - budget.nanoseconds) * FUEL / SECOND;
        self.vm.meter.charge(fuel as usize);
        result.map_err(|failure| self.fail(failure))
    }

    pub(super) fn fail(&self, failure: Failure) -> Raised<'gc> {
        match failure {
            Failure::Raised(message) => self.raise(message),
            Failure::Panic(message) => self.panic(&message),
            Failure::OutOfTime => self.vm.halt(Halt::Time),
            Failure::OutOfMemory => self.vm.halt(Halt::Memory),
        }
    }
}
