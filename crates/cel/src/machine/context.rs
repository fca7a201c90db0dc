//! What the expressions behind one verdict share: the work done so far, and compiled patterns.

use std::rc::Rc;

use super::{Cause, Failure, Outcome};
use crate::Environment;
use crate::library::Patterns;
use crate::limits::{BYTES_PER_STEP, MAX_STEPS, MAX_VALUE_DEPTH};
use crate::value::Value;

/// The steps for a fresh allocation, beside its content.
const ALLOCATION: u64 = 8;

pub struct Context {
    pub environment: &'static Environment,
    pub patterns: Patterns,
    /// What cel-go would count for the expression under way.
    pub cost: u64,
    pub cost_limit: u64,
    /// What we count. Unlike cel-go's cost, it bounds both time and memory.
    pub steps: u64,
}

impl Context {
    pub fn new(environment: &'static Environment) -> Context {
        Context {
            environment,
            patterns: Patterns::default(),
            cost: 0,
            cost_limit: u64::MAX,
            steps: 0,
        }
    }

    pub fn charge(&mut self, cost: u64) -> Outcome<()> {
        self.cost = self.cost.saturating_add(cost);
        if self.cost > self.cost_limit {
            return Err(Failure::new(
                "operation cancelled: actual cost limit exceeded",
                Cause::CostLimit,
            ));
        }
        Ok(())
    }

    pub fn work(&mut self, steps: u64) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            let millions = MAX_STEPS / 1_000_000;
            return Err(Failure::our_limit(&format!(
                "The check takes more than {millions} million steps"
            )));
        }
        Ok(())
    }

    pub fn bytes(&mut self, count: usize) -> Outcome<()> {
        self.work(count as u64 / BYTES_PER_STEP)
    }

    pub fn equal(&mut self, a: &Value, b: &Value) -> Outcome<bool> {
        self.work(a.weight().min(b.weight()))?;
        Ok(a.equals(b))
    }

    pub fn position<'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a Value>,
        wanted: &Value,
    ) -> Outcome<Option<usize>> {
        for (position, item) in items.into_iter().enumerate() {
            if self.equal(item, wanted)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Accounts for a value, unless it is a part of something older.
    pub fn built(&mut self, value: Value) -> Outcome {
        let content = match &value {
            Value::String(text) if Rc::strong_count(text) == 1 => value.weight(),
            Value::Bytes(bytes) if Rc::strong_count(bytes) == 1 => value.weight(),
            Value::Opaque(opaque) if Rc::strong_count(opaque) == 1 => value.weight(),
            Value::List(list) if Rc::strong_count(list) == 1 => {
                list.items.len() as u64 * Value::SLOT
            }
            // A tree allocates room for eleven entries at once.
            Value::Map(map) if Rc::strong_count(map) == 1 => {
                (map.entries.len() as u64 + 6) * 4 * Value::SLOT
            }
            Value::Optional(Some(_)) => value.depth().into(),
            _ => return Ok(value),
        };
        self.work(ALLOCATION + content)?;
        if value.depth() > MAX_VALUE_DEPTH {
            return Err(Failure::our_limit(&format!(
                "A value nests more than {MAX_VALUE_DEPTH} levels deep"
            )));
        }
        Ok(value)
    }
}

/// cel-go's cost of walking so many characters.
pub fn traversal(size: usize) -> u64 {
    (size as f64 * 0.1).ceil() as u64
}

/// A value's size as cel-go's costs count it.
pub fn costed_size(value: &Value) -> usize {
    match value {
        Value::Optional(Some(inner)) => costed_size(inner),
        _ => value.size().unwrap_or(1),
    }
}
