//! Loads a catalogue from Argo CD's repository on GitHub, through a [`Client`] that the caller gives.
//!
//! GitHub's archives refuse cross-origin requests, so the API lists the files and each is fetched
//! by itself. The API allows 60 requests an hour, of which this takes three.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::future::Future;

use futures_util::stream::{self, StreamExt};
use healthpad_document::{Folder, FolderError, MAX_FILES, MAX_UNPACKED_BYTES, is_plain_path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::{BUNDLED_FOLDER, Catalog, Upstream, is_git_id, is_script};

pub const API_HOST: &str = "api.github.com";
pub const FILE_HOST: &str = "raw.githubusercontent.com";
pub const REPOSITORY: &str = "argoproj/argo-cd";

/// How many files are under way at once. Requests to the API go one by one, as GitHub asks.
const AT_ONCE: usize = 4;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Sends GET requests without credentials, and follows redirects.
pub trait Client {
    /// The error is the browser's, for a request that got no answer.
    fn get(&self, url: &str, accept: &str) -> impl Future<Output = Result<Response, String>>;

    /// In Unix seconds.
    fn now(&self) -> i64;

    fn report_progress(&self, done: usize, of: usize);
}

#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

/// The texts of files by git's id for them, so that none is fetched twice: not for a second
/// version, and not after a failure.
#[derive(Debug, Default)]
pub struct Known(HashMap<String, String>);

impl Known {
    pub fn learn(&mut self, catalog: &Catalog) {
        let Some(upstream) = &catalog.upstream else {
            return;
        };
        for (path, bytes) in catalog.files.below("") {
            if let Some(id) = upstream.blobs.get(path) {
                self.0
                    .insert(id.clone(), String::from_utf8_lossy(bytes).into());
            }
        }
    }
}

/// The scripts and the licence of a release, a branch or a commit. The error says why not.
pub async fn download(
    client: &impl Client,
    version: &str,
    known: &mut Known,
) -> Result<Catalog, String> {
    let version = revision(version)?;
    let commit = commit_of(client, &version).await?;
    let upstream = list(client, commit).await?;
    let license = format!(
        "https://{FILE_HOST}/{REPOSITORY}/{}/LICENSE",
        upstream.commit
    );
    let license = body(client, client.get(&license, "*/*").await, FILE_HOST)?;

    // A branch moves on, so its name alone would not tell two downloads apart.
    let name = match is_release(&version) {
        true => version,
        false => format!("{version} at {}", &upstream.commit[..7]),
    };
    let scripts: Vec<_> = upstream
        .blobs
        .keys()
        .filter(|path| is_script(path))
        .cloned()
        .collect();
    let catalog = Catalog {
        upstream: Some(upstream),
        ..Catalog::new(&name, license, Folder::default())
    };
    fetch(client, catalog, &scripts, known).await
}

/// The catalogue with these files added. [`Catalog::unfetched`] tells which a check lacks.
pub async fn fetch(
    client: &impl Client,
    mut catalog: Catalog,
    paths: &[String],
    known: &mut Known,
) -> Result<Catalog, String> {
    let Some(Upstream { commit, blobs }) = &catalog.upstream else {
        return Ok(catalog);
    };
    let files: Vec<_> = paths
        .iter()
        .filter_map(|path| Some((blobs.get(path)?, path)))
        .collect();
    let unknown = files
        .iter()
        .copied()
        .filter(|(id, _)| !known.0.contains_key(*id));
    let unknown: BTreeMap<_, _> = unknown.collect();

    let get = async |(id, path): (&String, &String)| {
        let path = utf8_percent_encode(path, ESCAPED);
        let url = format!("https://{FILE_HOST}/{REPOSITORY}/{commit}/{BUNDLED_FOLDER}/{path}");
        Ok::<_, String>((
            id.clone(),
            body(client, client.get(&url, "*/*").await, FILE_HOST)?,
        ))
    };
    let total = unknown.len();
    let mut answers = stream::iter(unknown)
        .map(get)
        .buffer_unordered(AT_ONCE)
        .enumerate();
    while let Some((index, answer)) = answers.next().await {
        let (id, text) = answer?;
        known.0.insert(id, text);
        client.report_progress(index + 1, total);
    }
    drop(answers);
    for (id, path) in files {
        catalog
            .files
            .add(path, known.0[id].as_bytes())
            .map_err(|error| error.to_string())?;
    }
    Ok(catalog)
}

/// Takes `3.4.3`, and `v3.4.3+1801122` as `argocd version` prints it, for the tag `v3.4.3`.
fn revision(typed: &str) -> Result<String, String> {
    let typed = typed.trim().trim_start_matches("argocd:").trim_start();
    let name = typed.split('+').next().unwrap_or_default();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_plain) {
        return Err("A version looks like `v3.4.3`, `stable` or `master`.".into());
    }
    let tag = format!("v{name}");
    Ok(if is_release(&tag) { tag } else { name.into() })
}

fn is_release(name: &str) -> bool {
    let number = name.strip_prefix('v').unwrap_or_default();
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
}

/// Fixtures are fetched later, and must come from the same commit as the scripts.
async fn commit_of(client: &impl Client, version: &str) -> Result<String, String> {
    let url = format!("https://{API_HOST}/repos/{REPOSITORY}/commits/{version}");
    let answer = client.get(&url, "application/vnd.github.sha").await;
    if answer
        .as_ref()
        .is_ok_and(|response| matches!(response.status, 404 | 422))
    {
        return Err(format!(
            "Argo CD has no version `{version}`. A release has three numbers, as in `v3.4.3`."
        ));
    }
    let commit = body(client, answer, API_HOST)?.trim().to_owned();
    is_git_id(&commit).then_some(commit).ok_or_else(unexpected)
}

#[derive(Deserialize)]
struct Listing {
    tree: Vec<Item>,
    truncated: bool,
}

#[derive(Deserialize)]
struct Item {
    path: String,
    r#type: String,
    sha: String,
    #[serde(default)]
    size: usize,
}

async fn list(client: &impl Client, commit: String) -> Result<Upstream, String> {
    let top = listing(client, &commit, false).await?.tree;
    let bundled = top.into_iter().find(|item| item.path == BUNDLED_FOLDER);
    let bundled = bundled.ok_or_else(|| format!("This version has no `{BUNDLED_FOLDER}`."))?;

    let (mut blobs, mut bytes) = (BTreeMap::new(), 0usize);
    let mut folders = VecDeque::from([(String::new(), bundled.sha)]);
    while let Some((prefix, id)) = folders.pop_front() {
        let whole = listing(client, &id, true).await?;
        // GitHub's advice for a listing that is cut short is to take one level at a time.
        let by_level = whole.truncated;
        let found = if by_level {
            listing(client, &id, false).await?
        } else {
            whole
        };
        for item in found.tree {
            let path = format!("{prefix}{}", item.path);
            match item.r#type.as_str() {
                "tree" if by_level => folders.push_back((path + "/", item.sha)),
                "blob" if is_plain_path(&path) && Catalog::takes(&path) => {
                    bytes = bytes.saturating_add(item.size);
                    blobs.insert(path, item.sha);
                }
                _ => {}
            }
        }
        if blobs.len() + folders.len() > MAX_FILES {
            return Err(FolderError::TooManyFiles.to_string());
        } else if bytes > MAX_UNPACKED_BYTES {
            return Err(FolderError::TooLarge.to_string());
        }
    }
    Ok(Upstream { commit, blobs })
}

async fn listing(client: &impl Client, id: &str, recursive: bool) -> Result<Listing, String> {
    if !is_git_id(id) {
        return Err(unexpected());
    }
    let query = if recursive { "?recursive=1" } else { "" };
    let url = format!("https://{API_HOST}/repos/{REPOSITORY}/git/trees/{id}{query}");
    let text = body(
        client,
        client.get(&url, "application/vnd.github+json").await,
        API_HOST,
    )?;
    match serde_json::from_str::<Listing>(&text).map_err(|_| unexpected())? {
        listing if listing.truncated && !recursive => {
            Err("GitHub cut the list of files short, so checks would be missing.".into())
        }
        listing => Ok(listing),
    }
}

fn body(
    client: &impl Client,
    answer: Result<Response, String>,
    host: &str,
) -> Result<String, String> {
    let response = answer.map_err(|cause| {
        format!(
            "`{host}` did not answer ({cause}). You may be offline, or your network may block it."
        )
    })?;
    let number = |name: &str| response.headers.get(name)?.parse::<i64>().ok();
    let in_minutes = |seconds: i64| match seconds.saturating_add(59) / 60 {
        ..=1 => "Try again in a minute.".to_owned(),
        minutes => format!("Try again in {minutes} minutes."),
    };
    match (response.status, number("retry-after")) {
        (200, _) => Ok(response.body),
        (403 | 429, None) if number("x-ratelimit-remaining") == Some(0) => {
            let reset = number("x-ratelimit-reset").map(|reset| reset.saturating_sub(client.now()));
            Err(format!(
                "GitHub allows each address {} requests an hour, and yours has used them. {}",
                number("x-ratelimit-limit").unwrap_or(60),
                in_minutes(reset.unwrap_or(3600)),
            ))
        }
        (403 | 429, Some(wait)) => Err(format!("GitHub asks for a pause. {}", in_minutes(wait))),
        (429, None) => Err(format!("GitHub asks for a pause. {}", in_minutes(60))),
        (status, _) => Err(format!("`{host}` answered with the HTTP status {status}.")),
    }
}

fn unexpected() -> String {
    format!("The answer from `{API_HOST}` is not what GitHub sends. A proxy may be in the way.")
}
