//! The page's only requests for anything but itself: catalogues beside the site, and on GitHub.

use gloo::net::http::Request;
use gloo::timers::callback::Timeout;
use healthpad_ide::catalog::Catalog;
use healthpad_ide::catalog::github::{Client, Response};
use serde::Deserialize;
use web_sys::{AbortController, ReferrerPolicy, RequestCredentials};
use yew::Callback;

/// Beside the site. The build writes an index that lists nothing, so asking for it never fails.
const HOSTED_FOLDER: &str = "catalogs";
const TIMEOUT_SECONDS: u32 = 60;

pub struct GitHub {
    /// Files fetched, and of how many.
    pub on_progress: Callback<(usize, usize)>,
}

impl Client for GitHub {
    async fn get(&self, url: &str, accept: &str) -> Result<Response, String> {
        get(url, accept, RequestCredentials::Omit).await
    }

    fn now(&self) -> i64 {
        (js_sys::Date::now() / 1000.0) as i64
    }

    fn report_progress(&self, done: usize, of: usize) {
        self.on_progress.emit((done, of));
    }
}

/// The names of the files that the site's owner hosts. None when offline.
pub async fn hosted_files() -> Result<Vec<String>, String> {
    #[derive(Deserialize)]
    struct Index {
        version: u32,
        files: Vec<String>,
    }
    let Ok(text) = hosted_text("index.json").await else {
        return Ok(Vec::new());
    };
    match serde_json::from_str(&text) {
        Ok(Index { version: 1, files }) => Ok(files),
        _ => Err(format!(
            "This site's `{HOSTED_FOLDER}/index.json` cannot be read."
        )),
    }
}

pub async fn hosted(file: &str) -> Result<Catalog, String> {
    let text = hosted_text(file).await?;
    Catalog::parse(&text).map_err(|error| error.to_string())
}

async fn hosted_text(file: &str) -> Result<String, String> {
    let url = format!("{HOSTED_FOLDER}/{}", js_sys::encode_uri_component(file));
    // The site itself may be behind a login.
    match get(&url, "application/json", RequestCredentials::SameOrigin).await {
        Ok(Response {
            status: 200, body, ..
        }) => Ok(body),
        Ok(Response { status, .. }) => {
            Err(format!("The site answered with the HTTP status {status}."))
        }
        Err(cause) => Err(format!("The site did not answer ({cause}).")),
    }
}

/// `Accept` is the only header, so the browser sends no preflight request.
async fn get(url: &str, accept: &str, credentials: RequestCredentials) -> Result<Response, String> {
    let controller = AbortController::new().expect("every browser can abort a request");
    let signal = controller.signal();
    let _timeout = Timeout::new(TIMEOUT_SECONDS * 1000, move || controller.abort());
    let cause = |error: gloo::net::Error| match signal.aborted() {
        true => format!("nothing came for {TIMEOUT_SECONDS} seconds"),
        false => error.to_string(),
    };
    // Given a query within the address, gloo would append a stray `&`.
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let request = Request::get(path)
        .query(query.split_once('='))
        .header("Accept", accept)
        .credentials(credentials)
        .referrer_policy(ReferrerPolicy::NoReferrer)
        .abort_signal(Some(&signal));
    let response = request.send().await.map_err(cause)?;
    Ok(Response {
        status: response.status(),
        headers: response.headers().entries().collect(),
        body: response.text().await.map_err(cause)?,
    })
}
