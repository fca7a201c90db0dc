//! Table constructors. List items wait in registers and are stored in batches, as in gopher-lua.

use super::bytecode::{Constant, Register};
use super::host_call::Operand;
use super::{Lowering, Op, Place};
use crate::syntax::{Field, ITEMS_PER_BATCH};

/// Past this register items do not wait, so that nested tables fit.
const CROWDED: Register = 100;

impl Lowering<'_> {
    pub(super) fn push_table(&mut self, fields: &[Field], place: Place) {
        let table = self.push_op(Op::NewTable, place.clone(), []);
        let mut stored = 0;
        for (position, field) in fields.iter().enumerate() {
            let is_last = position + 1 == fields.len();
            let mut last_item = None;
            match &field.key {
                Some(key) => {
                    let place = Place {
                        line: place.line,
                        span: key.span.start..field.value.span.end,
                    };
                    let (key, value) = (Operand::Expr(key), Operand::Expr(&field.value));
                    self.run_op(Op::SetField, place, [Operand::Register(table), key, value]);
                }
                None if is_last && field.value.gives_many() => {
                    last_item = Some(Operand::Expr(&field.value))
                }
                None => _ = self.push(&field.value),
            }
            let waiting = table + 1..self.code.top;
            let is_due = is_last || waiting.len() == ITEMS_PER_BATCH || waiting.end > CROWDED;
            if is_due && (last_item.is_some() || !waiting.is_empty()) {
                self.store_items(table, stored + 1, last_item, place.clone());
                stored += waiting.len();
            }
        }
    }

    /// Shifts the items that wait above `table` to make room for the head of the call.
    fn store_items(&mut self, table: Register, index: usize, last: Option<Operand>, place: Place) {
        const HEAD: usize = 4;
        let base = table + 1;
        for item in (base..self.code.reserve(HEAD)).rev() {
            self.code.copy(item + HEAD, item);
        }
        self.code.copy(base + 2, table);
        self.code.load(base + 3, Constant::Number(index as f64));
        let site = self.site(Op::SetItems, place);
        self.complete_host_call(site, base, last.into_iter(), Some(0));
    }
}
