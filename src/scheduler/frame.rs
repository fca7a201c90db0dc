use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use gloo::render::{AnimationFrame, request_animation_frame};

/// A call that is made just before the next frame is painted, unless this is dropped first.
pub struct NextFrame {
    _frame: AnimationFrame,
    _result: Rc<Cell<Option<Box<dyn Any>>>>,
}

impl NextFrame {
    /// What the call returns, such as a timer that it has set, is dropped along with this.
    pub fn new<T: Any>(call: impl FnOnce() -> T + 'static) -> NextFrame {
        let result = Rc::new(Cell::new(None));
        let slot = result.clone();
        NextFrame {
            _frame: request_animation_frame(move |_| slot.set(Some(Box::new(call()) as _))),
            _result: result,
        }
    }
}
