//! Tries a verdict on the page's own thread, so that it is painted in the frame of its key.

use std::cell::Cell;
use std::rc::Rc;

use healthpad_ide::Shown;
use jobs::verdict::QuickVerdict;
use js_sys::{Date, Function};
use wasm_bindgen::prelude::*;

use super::queue;

/// A glance that takes longer holds up the letter, and the worker has the keys for a while.
const LONG_MS: f64 = 16.0;
/// How many times as long as that glance.
const REST: f64 = 100.0;

thread_local! {
    static RESTS_UNTIL: Cell<f64> = const { Cell::new(0.0) };
}

/// None if the job is one for the worker.
pub fn glance(job: &QuickVerdict) -> Option<Shown> {
    let start = Date::now();
    // Only a newer task cancels a run.
    if queue::is_judging() || start < RESTS_UNTIL.get() {
        return None;
    }
    let job = job.clone();
    let Some(shown) = surviving(move || job.glance()) else {
        RESTS_UNTIL.set(f64::INFINITY);
        return None;
    };
    let taken = Date::now() - start;
    if taken > LONG_MS {
        RESTS_UNTIL.set(start + taken * REST);
    }
    shown.inspect(|_| queue::make_way_for_verdict())
}

/// None if the work crashes. Called through JavaScript, that ends only the work and not the page.
fn surviving<T: 'static>(work: impl FnOnce() -> T + 'static) -> Option<T> {
    let result = Rc::new(Cell::new(None));
    let sink = result.clone();
    let work: Function = Closure::once_into_js(move || sink.set(Some(work()))).unchecked_into();
    work.call0(&JsValue::NULL).ok().and(result.take())
}
