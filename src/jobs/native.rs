//! A worker built natively, so that `differential/wasm.js` can compare its wasm with it.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "its requests come through a pipe"
)]

use wasm_bindgen::JsError;

use crate::Job;

type Encode = fn(&str) -> Vec<u8>;
type Answer = fn(&str, &[u8]) -> Result<Vec<u8>, JsError>;

/// For each line `NAME JSON`, prints the bytes of that request and of its answer.
pub fn serve(jobs: &[(&str, Encode)], answer: Answer) {
    let serve = || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            let (name, json) = line.split_once(' ').expect("a line is NAME JSON");
            let job = jobs.iter().find(|(known, _)| *known == name);
            let request = job.expect("the worker serves this job").1(json);
            println!(
                "{:?}",
                [&request, &answer(name, &request).unwrap_or_default()]
            );
        }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(healthpad_ide::STACK_BYTES);
        thread
            .spawn_scoped(scope, serve)
            .expect("a thread can be started");
    });
}

pub fn encode<J: Job>(json: &str) -> Vec<u8> {
    let job: J = serde_json::from_str(json).expect("the JSON is that of the job");
    postcard::to_stdvec(&job).expect("a job is plain data")
}
