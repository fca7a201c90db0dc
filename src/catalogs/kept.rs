//! Catalogues in this browser's storage, as `static/storage/catalogs.ts` keeps them.

use healthpad_ide::catalog::Catalog;
use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::embed::is_embedded;
use crate::storage::local;

/// Holds the release or the catalogue that the user last chose.
const CHOICE_KEY: &str = "healthpad-catalog-in-use";

#[wasm_bindgen(raw_module = "glue/storage/catalogs")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn keep(name: &str, text: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(catch)]
    async fn forget(name: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(catch)]
    async fn kept() -> Result<JsValue, JsValue>;
}

/// Replaces any of the same name. Tells whether there was room.
pub async fn add(name: &str, text: &str) -> bool {
    !is_embedded() && keep(name, text).await.is_ok()
}

pub async fn remove(name: &str) {
    // With storage blocked, there is nothing to remove.
    let _ = forget(name).await;
}

/// One that a newer release stored is left where it is.
pub async fn all() -> Vec<Catalog> {
    if is_embedded() {
        return Vec::new();
    }
    let texts = kept()
        .await
        .map_or_else(|_| Array::new(), Array::unchecked_from_js);
    texts
        .iter()
        .filter_map(|text| Catalog::parse(&text.as_string()?).ok())
        .collect()
}

pub fn last_choice() -> Option<String> {
    local()?.get_item(CHOICE_KEY).ok()?
}

pub fn set_last_choice(choice: &str) {
    if let Some(storage) = local() {
        // Without it, the next visit only starts with another release.
        let _ = storage.set_item(CHOICE_KEY, choice);
    }
}
