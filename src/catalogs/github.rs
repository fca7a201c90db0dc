//! Downloads from GitHub, only ever on the user's click. A worker names the requests, and
//! `static/storage/github.ts` sends them.

use std::cell::RefCell;

use healthpad_ide::Folder;
use healthpad_ide::catalog::Catalog;
use jobs::catalog::{Download, Downloaded};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::{add, change, load};
use crate::scheduler::call;
use crate::store::Store;

thread_local! {
    static UNDER_WAY: RefCell<Option<AbortController>> = RefCell::default();
}

#[wasm_bindgen(raw_module = "glue/storage/github")]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetchAll)]
    async fn fetch_all(
        requests: &str,
        signal: &AbortSignal,
        on_progress: &Closure<dyn Fn(usize, usize)>,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = forgetDownloads)]
    pub(super) fn forget_downloads();
}

pub fn download(store: &Store, version: String) {
    let owned = store.clone();
    let fetching = async move {
        let text = run(&owned, version, None).await;
        text.map_err(|cause| format!("Nothing was loaded. {cause}"))
    };
    add(store, Box::pin(fetching));
}

/// The catalogue's files with all of one check's among them. None if some cannot be fetched.
pub async fn complete(store: &Store, catalog: &Catalog, check: &str) -> Option<Folder> {
    if catalog.unfetched(check).is_empty() {
        return Some(catalog.files.clone());
    }
    let fetching = async {
        let text = catalog.to_text().map_err(|error| error.to_string())?;
        let text = run(store, text, Some(check.into())).await;
        text.map_err(|cause| format!("The fixtures of `{check}` were not loaded. {cause}"))
    };
    Some(load(store, Box::pin(fetching)).await?.files.clone())
}

pub fn can_cancel() -> bool {
    UNDER_WAY.with_borrow(Option::is_some)
}

pub fn cancel() {
    UNDER_WAY.take().inspect(AbortController::abort);
}

/// Gives a catalogue's text.
async fn run(store: &Store, source: String, check: Option<String>) -> Result<String, String> {
    const CANCELLED: &str = "You cancelled the download. What it has fetched is kept for the next.";
    cancel();
    let controller = AbortController::new().expect("every browser can abort a request");
    let signal = controller.signal();
    UNDER_WAY.set(Some(controller));
    let report = {
        let store = store.clone();
        move |done, of| change(&store, move |it| it.loading = Some((done, of)))
    };
    report(0, 0);
    let on_progress = Closure::new(report);
    let mut job = Download {
        source,
        check,
        answers: Vec::new(),
        now: 0,
    };
    let result = loop {
        job.now = (js_sys::Date::now() / 1000.0) as i64;
        let requests = match call(job.clone()).await.flatten() {
            Ok(Downloaded::Lacks(requests)) => requests,
            Ok(Downloaded::Whole(text)) => break Ok(text),
            Err(cause) => break Err(cause),
        };
        match fetch_all(&requests, &signal, &on_progress).await {
            Ok(answers) => job.answers.extend(answers.as_string()),
            Err(_) => break Err(CANCELLED.into()),
        }
    };
    if !signal.aborted() {
        UNDER_WAY.take();
    }
    result
}
