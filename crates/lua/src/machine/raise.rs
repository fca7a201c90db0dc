//! Raising errors with the position that gopher-lua gives them.

use piccolo::error::LuaError;

use super::{Call, Flow, Frame, Value, Vm};
use crate::lower::Site;
use crate::script::CHUNK_NAME;

pub type Outcome<'gc, T = Flow<'gc>> = Result<T, Raised<'gc>>;

/// An error on its way up, which may be any value.
pub struct Raised<'gc>(pub Value<'gc>);

impl<'gc> Raised<'gc> {
    pub(super) fn into_piccolo(self) -> piccolo::Error<'gc> {
        piccolo::Error::Lua(LuaError(self.0))
    }

    pub(super) fn from_piccolo(vm: Vm<'gc>, error: piccolo::Error<'gc>) -> Self {
        match error {
            piccolo::Error::Lua(LuaError(value)) => Raised(value),
            piccolo::Error::Runtime(error) => Raised(vm.string(error.to_string())),
        }
    }
}

impl Site {
    /// `<string>:12:`
    pub(super) fn position(&self) -> String {
        let chunk = self.loaded_chunk.as_deref().unwrap_or(CHUNK_NAME);
        format!("{chunk}:{}:", self.line)
    }
}

impl<'gc> Call<'gc, '_> {
    /// An error at the line that is running.
    pub fn raise(&self, message: impl AsRef<[u8]>) -> Raised<'gc> {
        self.raise_at(0, message.as_ref())
    }

    /// An error at the first Lua function from `level` frames up.
    pub fn raise_at(&self, level: usize, message: &[u8]) -> Raised<'gc> {
        let frames: Vec<_> = self.frame.stack().collect();
        self.vm.meter.charge(frames.len());
        let site = (level..)
            .map_while(|level| frame_at(&frames, level))
            .find(|frame| frame.is_lua())
            .and_then(|frame| frame.site.get());
        let position = site.map_or(String::new(), |site| {
            self.vm.sites.borrow()[site].position()
        });
        let raised = self.throw(
            self.vm
                .string([position.as_bytes(), b" ", message].concat()),
        );
        if site.is_some_and(|site| self.vm.sites.borrow()[site].loaded_chunk.is_none()) {
            self.vm.blamed_site.set(site);
        }
        raised
    }

    /// An error with this very value.
    pub fn throw(&self, value: Value<'gc>) -> Raised<'gc> {
        self.vm.blamed_site.set(self.site_in_script());
        self.trace_back(self.vm.dialect.has_tracebacks);
        Raised(value)
    }

    /// A panic in Go, which has no line, and has a traceback in every release.
    pub fn panic(&self, message: &str) -> Raised<'gc> {
        let raised = self.throw(self.vm.string(message));
        self.trace_back(true);
        raised
    }

    /// The innermost one that is running and not in loaded text.
    pub(super) fn site_in_script(&self) -> Option<usize> {
        let sites = self.vm.sites.borrow();
        let mut running = self.frame.stack().filter_map(|frame| frame.site.get());
        running.find(|&site| sites[site].loaded_chunk.is_none())
    }

    fn trace_back(&self, is_wanted: bool) {
        let frame = is_wanted.then_some(self.frame);
        self.vm.roots.traced_back.set(&self.vm.ctx, frame);
    }

    /// `position` counts from 1.
    pub fn bad_argument(&self, position: usize, problem: &str) -> Raised<'gc> {
        let name = self.called_as();
        self.raise(format!("bad argument #{position} to {name} ({problem})"))
    }

    /// gopher-lua names a function by the text of the call, misspelling and all.
    pub fn called_as(&self) -> String {
        let Some(caller) = self.frame.stack().nth(1) else {
            return "corountine".to_owned();
        };
        let sites = self.vm.sites.borrow();
        let name = caller.site.get().and_then(|at| sites[at].callee.as_deref());
        name.unwrap_or("(anonymous)").to_owned()
    }
}

/// A frame that was replaced by a tail call still counts as a level. Asking for such a level gives
/// the thread's first frame.
fn frame_at<'gc>(frames: &[Frame<'gc>], mut level: usize) -> Option<Frame<'gc>> {
    for frame in frames {
        if level == 0 {
            return Some(*frame);
        }
        match level.checked_sub(1 + frame.tail_calls.get()) {
            Some(rest) => level = rest,
            None => return frames.last().copied().filter(|first| first.is_lua()),
        }
    }
    None
}
