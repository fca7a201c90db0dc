//! What happens at each site of compiled code.

use piccolo::{Callback, Function, UserData};

use super::call::tail;
use super::value::type_name;
use super::{Call, Flow, Frame, Outcome, Table, Value, Vm};
use crate::arithmetic;
use crate::lower::Op;
use crate::syntax::BinaryOp;

/// A new table costs gopher-lua several allocations.
const FUEL_PER_TABLE: usize = 30;

/// How many places of the `nil` fault one run reports.
const MOST_MERGED_NILS: usize = 10;

/// Go's own nil, which is not Lua's. It counts as true, and most other uses end in a panic.
struct Unset;

/// The hidden first parameter of the Lua functions that run in `frame`.
pub(super) fn callback<'gc>(vm: Vm<'gc>, frame: Frame<'gc>) -> Callback<'gc> {
    Callback::from_fn_with(
        &vm.ctx,
        (vm.roots, frame),
        |&(roots, frame), ctx, mut execution, stack| {
            let mut call = Call::new(ctx, roots, frame, stack);
            let outcome = call.dispatch();
            match call.settle(&mut execution, outcome)? {
                // Running a native function at once saves a turn of piccolo's loop.
                Flow::Call {
                    function: Function::Callback(native),
                    then: None,
                } => native.call(ctx, execution, call.stack),
                flow => Ok(flow),
            }
        },
    )
}

impl<'gc> Call<'gc, '_> {
    fn dispatch(&mut self) -> Outcome<'gc> {
        let vm = self.vm;
        let Value::Integer(site) = self.stack.get(0) else {
            unreachable!("compiled code passes its site first");
        };
        let site = site as usize;
        let (op, slots) = {
            let site = &vm.sites.borrow()[site];
            (site.op, site.slots)
        };
        if !matches!(op, Op::Probe(_)) {
            self.frame.site.set(Some(site));
            vm.last_site.set(Some(site));
        }
        let [a, b, c] = [1, 2, 3].map(|position| self.stack.get(position));
        match op {
            Op::Compare(_) | Op::Index | Op::Arithmetic(_) | Op::Concat
                if vm.has_unset.get() && self.stack[..].iter().any(is_unset) =>
            {
                Err(self.panic("runtime error: invalid memory address or nil pointer dereference"))
            }
            Op::GetGlobal => self.index(self.globals().into(), a),
            Op::SetGlobal => self.set_index(self.globals().into(), a, b),
            Op::Index => self.index(a, b),
            Op::SetIndex | Op::SetField => self.set_index(a, b, c),
            Op::Arithmetic(op) => self.arithmetic(op, a, b),
            Op::Compare(op) => self.compare(op, a, b),
            Op::Negate => self.negate(a),
            Op::Length => self.length(a),
            Op::Concat => {
                self.stack.pop_front();
                self.concat()
            }
            Op::NewTable => {
                vm.meter.charge(FUEL_PER_TABLE);
                self.give(Table::new(vm.ctx))
            }
            Op::SetItems => self.set_items(a, b),
            Op::PackArguments => self.pack_arguments(),
            Op::Adopt => {
                if let Value::Function(function) = a {
                    vm.set_environment(function, self.globals());
                }
                self.give_all([])
            }
            Op::Call | Op::TailCall => {
                self.stack.pop_front();
                self.enter_above(slots, op == Op::TailCall).map(tail)
            }
            Op::PrepareFor => self.prepare_for(a, b, c),
            Op::Probe(probe) => self.probe(probe, site),
            Op::Tick => self.give_all([]),
            Op::WasInterrupted => self.give(self.frame.interrupted.take()),
            Op::MergedNil => self.note_merged_nil(),
            Op::Unset => {
                vm.has_unset.set(true);
                self.give(UserData::new_static(&vm.ctx, Unset))
            }
        }
    }

    /// In loaded text, the place is that of the script's own call.
    fn note_merged_nil(&mut self) -> Outcome<'gc> {
        if let Some(site) = self.site_in_script() {
            let span = self.vm.sites.borrow()[site].span.clone();
            let mut passed = self.vm.merged_nils.borrow_mut();
            if passed.len() < MOST_MERGED_NILS && !passed.contains(&span) {
                passed.push(span);
            }
        }
        self.give_all([])
    }

    fn globals(&self) -> Table<'gc> {
        let function = self.frame.function();
        function.map_or(self.vm.roots.globals, |f| self.vm.environment(f))
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Value<'gc>, right: Value<'gc>) -> Outcome<'gc> {
        let (event, calculate): (_, fn(f64, f64) -> f64) = match op {
            BinaryOp::Add => ("__add", |a, b| a + b),
            BinaryOp::Subtract => ("__sub", |a, b| a - b),
            BinaryOp::Multiply => ("__mul", |a, b| a * b),
            BinaryOp::Divide => ("__div", |a, b| a / b),
            BinaryOp::Modulo => ("__mod", arithmetic::modulo),
            _ => ("__pow", arithmetic::power),
        };
        if let (Value::Number(left), Value::Number(right)) = (left, right) {
            return self.give(calculate(left, right));
        }
        if let Some(metamethod) = self.vm.binary_metamethod([left, right], event) {
            return self.delegate(metamethod, &[left, right]);
        }
        // The message names the types as they are after coercion.
        match [left, right].map(|value| self.vm.coerce(value).ok_or(type_name(value))) {
            [Ok(left), Ok(right)] => self.give(calculate(left, right)),
            operands => {
                let [left, right] = operands.map(|operand| operand.err().unwrap_or("number"));
                let name = event.trim_start_matches('_');
                Err(self.raise(format!(
                    "cannot perform {name} operation between {left} and {right}"
                )))
            }
        }
    }

    fn negate(&mut self, value: Value<'gc>) -> Outcome<'gc> {
        if let Value::Number(value) = value {
            return self.give(-value);
        }
        match (self.vm.metamethod(value, "__unm"), self.vm.coerce(value)) {
            (metamethod @ Value::Function(_), _) => self.delegate(metamethod, &[value]),
            (_, Some(value)) => self.give(-value),
            (_, None) => Err(self.raise("__unm undefined")),
        }
    }

    fn length(&mut self, value: Value<'gc>) -> Outcome<'gc> {
        if let Value::String(string) = value {
            return self.give(string.as_bytes().len() as f64);
        }
        match (self.vm.metamethod(value, "__len"), Table::of(value)) {
            (metamethod @ Value::Function(_), _) => self.delegate(metamethod, &[value]),
            (_, Some(table)) => self.give(table.len(self.vm) as f64),
            (_, None) => Err(self.raise("__len undefined")),
        }
    }

    fn set_items(&mut self, table: Value<'gc>, first: Value<'gc>) -> Outcome<'gc> {
        if let (Some(table), Value::Number(first)) = (Table::of(table), first) {
            for (offset, item) in self.stack[3..].iter().enumerate() {
                table.set(self.vm, Value::Number(first + offset as f64), *item)?;
            }
        }
        self.give_all([])
    }

    fn pack_arguments(&mut self) -> Outcome<'gc> {
        let table = Table::new(self.vm.ctx);
        table.set_field(self.vm, "n", (self.count() - 1) as f64);
        table.array_mut(self.vm).extend(self.stack.drain(1..));
        self.give(table)
    }

    /// Rewrites the bounds so that piccolo's loop makes the turns that gopher-lua's would.
    fn prepare_for(
        &mut self,
        start: Value<'gc>,
        limit: Value<'gc>,
        step: Value<'gc>,
    ) -> Outcome<'gc> {
        let bound = |value, name| match value {
            Value::Number(value) => Ok(value),
            _ => Err(self.raise(format!("for statement {name} must be a number"))),
        };
        let (start, step) = (bound(start, "init")?, bound(step, "step")?);
        let limit = bound(limit, "limit")?;
        let first = start - step + step;
        let runs = (step > 0.0 && first <= limit) || (step <= 0.0 && first >= limit);
        let bounds = match runs {
            false => [1.0, 0.0, 1.0],
            true if step == 0.0 => [start, f64::INFINITY, 0.0],
            true => [start, limit, step],
        };
        self.give_all(bounds.map(Value::Number))
    }
}

fn is_unset(value: &Value) -> bool {
    matches!(value, Value::UserData(data) if data.is_static::<Unset>())
}
