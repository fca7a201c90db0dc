//! The two ways in which text leaves the page, each only at the user's click.

use futures_channel::oneshot;
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::HtmlElement;

/// A browser that asks where to save reads the file only after the answer.
const DOWNLOAD_KEPT_MS: u32 = 300_000;

#[wasm_bindgen(raw_module = "glue/clipboard")]
extern "C" {
    #[wasm_bindgen(js_name = copyWhenKnown)]
    fn copy_when_known(text: Promise) -> Promise;
}

/// A click's right to write to the clipboard, kept for a text that is not known yet.
///
/// Dropping it leaves the clipboard as it is.
pub struct Reserved {
    text: oneshot::Sender<String>,
    is_copied: Promise,
}

impl Reserved {
    pub fn now() -> Reserved {
        let (text, known) = oneshot::channel::<String>();
        let known = future_to_promise(async { Ok(known.await.ok().into()) });
        let is_copied = copy_when_known(known);
        Reserved { text, is_copied }
    }

    /// Tells whether the browser allowed it.
    pub async fn copy(self, text: String) -> bool {
        let _ = self.text.send(text);
        JsFuture::from(self.is_copied).await == Ok(JsValue::TRUE)
    }
}

/// Puts text on the clipboard, and tells whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    Reserved::now().copy(text.into()).await
}

pub fn download(name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(
        bytes,
        Some("application/octet-stream"),
    ));
    let anchor = document().create_element("a").expect("a is a valid name");
    for (attribute, value) in [("href", &*url), ("download", name)] {
        anchor
            .set_attribute(attribute, value)
            .expect("the name is valid");
    }
    anchor.unchecked_into::<HtmlElement>().click();
    Timeout::new(DOWNLOAD_KEPT_MS, move || drop(url)).forget();
}
