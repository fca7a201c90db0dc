//! The `format` worker. Its one job takes a script and gives it back formatted.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(_job: &str, script: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    let formatted = healthpad_format::format(str::from_utf8(script)?);
    formatted
        .map(Vec::from)
        .map_err(|cause| wasm_bindgen::JsError::new(&cause))
}

fn main() {}
