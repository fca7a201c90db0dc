use std::cell::Cell;
use std::rc::Rc;

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;

/// A call that is made once the next frame is painted, unless this is dropped first.
pub struct AfterPaint {
    _frame: AnimationFrame,
    _timer: Rc<Cell<Option<Timeout>>>,
}

impl AfterPaint {
    pub fn new(call: impl FnOnce() + 'static) -> AfterPaint {
        let timer = Rc::new(Cell::new(None));
        let slot = timer.clone();
        AfterPaint {
            // A timer set in a frame's callback fires after that frame.
            _frame: request_animation_frame(move |_| slot.set(Some(Timeout::new(0, call)))),
            _timer: timer,
        }
    }
}
