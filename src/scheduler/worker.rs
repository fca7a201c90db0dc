//! One Web Worker. `static/worker/` is its other side.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

#[wasm_bindgen(raw_module = "glue/worker/start")]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    fn start_worker(name: &str) -> web_sys::Worker;
}

pub enum Reply {
    Ready,
    Partly(usize, usize),
    Answer(Vec<u8>),
    Crashed(String),
}

/// Dropping it ends it, even in the middle of a run.
pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start(name: &'static str, receive: fn(&'static str, Reply)) -> Worker {
        let worker = start_worker(name);
        let on_message = EventListener::new(&worker, "message", move |event| {
            let message: Array = event
                .unchecked_ref::<MessageEvent>()
                .data()
                .unchecked_into();
            let text = |at| message.get(at).as_string().unwrap_or_default();
            let reply = match text(0).as_str() {
                "ready" => Reply::Ready,
                "partly" => {
                    let [done, all] = [1, 2].map(|at| message.get(at).as_f64().unwrap_or(0.0));
                    Reply::Partly(done as usize, all as usize)
                }
                "answer" => Reply::Answer(message.get(1).unchecked_into::<Uint8Array>().to_vec()),
                _ => Reply::Crashed(text(1)),
            };
            receive(name, reply);
        });
        let on_error = EventListener::new(&worker, "error", move |_| {
            receive(
                name,
                Reply::Crashed(format!("the download of the {name} worker failed")),
            );
        });
        Worker {
            worker,
            _listeners: [on_message, on_error],
        }
    }

    pub fn ask(&self, job: &str, request: &[u8]) {
        let message = Array::of2(&job.into(), &Uint8Array::from(request));
        self.worker
            .post_message(&message)
            .expect("bytes can be posted");
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
