//! Reading and writing, through the crate's public functions.

mod documents;
mod errors;
mod limits;
mod pasted;
mod spans;
mod types;
mod writing;

use healthpad_manifest::{Diagnostic, first_document};
use serde_json::Value;

#[track_caller]
fn read(text: &str) -> Value {
    match first_document(text) {
        Ok(document) => document.value().clone(),
        Err(error) => panic!("{error} in:\n{text}"),
    }
}

#[track_caller]
fn refusal(text: &str) -> Diagnostic {
    first_document(text).map(|_| ()).expect_err(text)
}
