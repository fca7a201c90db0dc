//! What the page asks of its workers. The page links only the types, and a worker only its own jobs.

#[cfg(not(target_arch = "wasm32"))]
pub mod native;

pub mod actions;
pub mod cases;
pub mod catalog;
pub mod config;
pub mod folder;
pub mod outcomes;
pub mod panes;
pub mod releases;
pub mod search;
pub mod verdict;
pub mod writing;

use healthpad_ide::{Ide, Workspace};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A request, and how a worker answers it. It must also be listed in that worker's [`serve!`].
///
/// Both travel as postcard, which names no fields. So no type in them may have serde's `flatten`,
/// `untagged` or `skip_serializing_if`.
pub trait Job: Serialize + DeserializeOwned + PartialEq + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;

    /// `verdict`, or the name of a file in `src/workers/`.
    fn worker(&self) -> &'static str {
        worker_with(true)
    }

    /// A worker may be replaced between any two runs, so the request must hold all that this needs.
    fn run(self, ide: Ide) -> Self::Answer;
}

/// The worker that has the system on show.
fn worker_for(workspace: &Workspace) -> &'static str {
    worker_with(workspace.system().runs_lua())
}

fn worker_with(lua: bool) -> &'static str {
    if lua { "analysis" } else { "cel" }
}

/// How a job is known in messages. The page and its workers always come from one build.
pub fn name<J: Job>() -> &'static str {
    std::any::type_name::<J>()
}

/// Tells the page from within [`Job::run`] how far it is. `Latest::progress` has it there.
pub fn report_progress(done: usize, all: usize) {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = postMessage)]
        fn post(message: &js_sys::Array);
    }
    post(&js_sys::Array::of3(
        &"partly".into(),
        &done.into(),
        &all.into(),
    ));
}

/// Makes a binary the worker for the jobs listed, with the systems of one [`Ide`].
#[macro_export]
macro_rules! serve {
    ($ide:expr; $($job:ty),+ $(,)?) => {
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn answer(name: &str, request: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
            $(if name == $crate::name::<$job>() {
                let job: $job = postcard::from_bytes(request)?;
                return Ok(postcard::to_stdvec(&$crate::Job::run(job, $ide))?);
            })+
            Err(wasm_bindgen::JsError::new(&format!("this worker does not serve {name}")))
        }

        pub fn main() {
            #[cfg(not(target_arch = "wasm32"))]
            $crate::native::serve(&[$(($crate::name::<$job>(), $crate::native::encode::<$job>)),+], answer);
        }
    };
}
