//! `..`, which works through a chain from its right end.

use gc_arena::Collect;

use super::value::{as_text, is_text, type_name};
use super::{Call, Outcome, Step, Task, Value};

/// Turning a number into text, and making a string at all, cost more than the bytes.
const FUEL_PER_PART: usize = 8;

impl<'gc> Call<'gc, '_> {
    pub(super) fn concat(&mut self) -> Outcome<'gc> {
        match self.stack.into_iter().all(is_text) {
            true => self.give(self.join(&self.stack[..], b"")?),
            false => {
                let mut operands: Vec<_> = self.stack.drain(..).collect();
                self.set_results(operands.pop());
                self.run(Chain(operands))
            }
        }
    }

    /// Joins strings and numbers.
    pub fn join(&self, parts: &[Value<'gc>], separator: &[u8]) -> Outcome<'gc, Value<'gc>> {
        let parts: Vec<_> = parts.iter().copied().filter_map(as_text).collect();
        let lengths = parts.iter().map(|part| part.len() + separator.len());
        self.vm.reserve(lengths.fold(0, usize::saturating_add))?;
        self.vm.meter.charge(parts.len() * FUEL_PER_PART);
        Ok(self.vm.owned_string(parts.join(separator)))
    }
}

/// The operands to the left of the value on the stack.
#[derive(Collect)]
#[collect(no_drop)]
struct Chain<'gc>(Vec<Value<'gc>>);

impl<'gc> Task<'gc> for Chain<'gc> {
    fn step(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc, Step<'gc>> {
        let operands = &mut self.0;
        operands.push(call.argument(1));
        let plain = operands.iter().rev().take_while(|v| is_text(**v)).count();
        if plain > 1 {
            let tail = operands.split_off(operands.len() - plain);
            operands.push(call.join(&tail, b"")?);
        }
        let Some(&[left, right]) = operands.last_chunk() else {
            call.set_results(operands.drain(..));
            return Ok(Step::Done);
        };
        operands.truncate(operands.len() - 2);
        match call.vm.binary_metamethod([left, right], "__concat") {
            Some(metamethod) => call.invoke(metamethod, &[left, right]),
            None => {
                let (left, right) = (type_name(left), type_name(right));
                Err(call.raise(format!(
                    "cannot perform concat operation between {left} and {right}"
                )))
            }
        }
    }
}
