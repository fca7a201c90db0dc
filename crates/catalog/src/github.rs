//! Loads a catalogue from Argo CD's repository on GitHub, without touching the network.
//!
//! Each function takes the [`Answers`] so far, and either finishes or names the requests that it
//! lacks. The caller sends those, and calls again.
//!
//! GitHub's archives refuse cross-origin requests, so the API lists the files and each is fetched
//! by itself. The API allows 60 requests an hour, of which this takes three.

use std::collections::{BTreeMap, VecDeque};

use healthpad_document::{Folder, FolderError, MAX_FILES, MAX_UNPACKED_BYTES, is_plain_path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{BUNDLED_FOLDER, Catalog, Upstream, is_git_id, is_script};

pub const API_HOST: &str = "api.github.com";
pub const FILE_HOST: &str = "raw.githubusercontent.com";
pub const REPOSITORY: &str = "argoproj/argo-cd";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// A GET request, to be sent without credentials.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Request {
    pub url: String,
    pub accept: &'static str,
    /// Names an answer that never changes, which can be kept for any later download.
    pub key: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Reply {
    Answered {
        status: u16,
        /// By their names in lower case.
        headers: BTreeMap<String, String>,
        body: String,
    },
    /// The host answered, but not so that a page of another site may read it.
    Withheld,
    Unanswered {
        cause: String,
    },
}

#[derive(Debug, Default)]
pub struct Answers {
    pub by_url: BTreeMap<String, Reply>,
    /// In Unix seconds.
    pub now: i64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    /// They can be sent in any order.
    Lacks(Vec<Request>),
    /// A sentence on why.
    Failed(String),
}

impl From<String> for Stop {
    fn from(cause: String) -> Stop {
        Stop::Failed(cause)
    }
}

/// The scripts and the licence of a release, a branch or a commit.
pub fn download(answers: &Answers, version: &str) -> Result<Catalog, Stop> {
    let version = revision(version)?;
    let upstream = list(answers, commit_of(answers, &version)?)?;
    let license = format!(
        "https://{FILE_HOST}/{REPOSITORY}/{}/LICENSE",
        upstream.commit
    );
    let license = answers.body(lasting(license, "*/*"))?.to_owned();

    // A branch moves on, so its name alone would not tell two downloads apart.
    let name = match is_release(&version) && version.matches('.').count() > 1 {
        true => version,
        false => format!("{version} at {}", &upstream.commit[..7]),
    };
    let scripts = upstream.blobs.keys().filter(|path| is_script(path));
    let scripts: Vec<_> = scripts.cloned().collect();
    let catalog = Catalog {
        upstream: Some(upstream),
        ..Catalog::new(&name, license, Folder::default())
    };
    fetch(answers, catalog, &scripts)
}

/// The catalogue with these files added. [`Catalog::unfetched`] tells which a check lacks.
pub fn fetch(answers: &Answers, mut catalog: Catalog, paths: &[String]) -> Result<Catalog, Stop> {
    let Some(Upstream { commit, blobs }) = &catalog.upstream else {
        return Ok(catalog);
    };
    // Files with the same text have the same id, and take one request.
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (path, id) in paths.iter().filter_map(|path| blobs.get_key_value(path)) {
        alike.entry(id).or_default().push(path);
    }
    let mut lacking = Vec::new();
    for (id, paths) in alike {
        let path = utf8_percent_encode(paths[0], ESCAPED);
        let request = Request {
            url: format!("https://{FILE_HOST}/{REPOSITORY}/{commit}/{BUNDLED_FOLDER}/{path}"),
            accept: "*/*",
            key: is_git_id(id).then(|| id.clone()),
        };
        match answers.body(request) {
            Ok(text) => paths
                .iter()
                .try_for_each(|path| catalog.files.add(path, text.as_bytes()))
                .map_err(|error| error.to_string())?,
            Err(Stop::Lacks(request)) => lacking.extend(request),
            Err(failure) => return Err(failure),
        }
    }
    match lacking.is_empty() {
        true => Ok(catalog),
        false => Err(Stop::Lacks(lacking)),
    }
}

/// Takes a name of git's, a release without its `v`, or what `argocd version` prints. Of a client's
/// and a server's version, the server's counts.
fn revision(typed: &str) -> Result<String, String> {
    let is_plain = |name: &&str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_allowed)
    };
    let from_server = typed.find("server").map_or(typed, |at| &typed[at..]);
    let words = from_server.split(|c: char| c.is_whitespace() || ":+\"'".contains(c));
    let tags = words.filter(is_plain).map(|word| {
        let number = word.strip_prefix("release-").unwrap_or(word);
        format!("v{}", number.strip_prefix('v').unwrap_or(number))
    });
    let release = tags.into_iter().find(|tag| is_release(tag));
    release
        .or(Some(typed.trim()).filter(is_plain).map(String::from))
        .ok_or_else(|| "A version looks like `v3.4.3`, `3.4`, `stable` or `master`.".into())
}

fn is_release(name: &str) -> bool {
    let number = name.strip_prefix('v').unwrap_or_default();
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
}

/// Fixtures are fetched later, and must come from the same commit as the scripts.
fn commit_of(answers: &Answers, version: &str) -> Result<String, Stop> {
    // A series has no tag, but a branch with its latest patch.
    let name = match is_release(version) && version.matches('.').count() == 1 {
        true => format!("release-{}", &version[1..]),
        false => version.to_owned(),
    };
    let url = format!("https://{API_HOST}/repos/{REPOSITORY}/commits/{name}");
    if let Some(Reply::Answered {
        status: 404 | 422, ..
    }) = answers.by_url.get(&url)
    {
        return Err(format!(
            "Argo CD has no version `{version}`. One that is still in development is `master`."
        )
        .into());
    }
    let request = Request {
        url,
        accept: "application/vnd.github.sha",
        key: None,
    };
    let commit = answers.body(request)?.trim().to_owned();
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

fn list(answers: &Answers, commit: String) -> Result<Upstream, Stop> {
    let top = listing(answers, &commit, false)?.tree;
    let bundled = top.into_iter().find(|item| item.path == BUNDLED_FOLDER);
    let bundled = bundled.ok_or_else(|| format!("This version has no `{BUNDLED_FOLDER}`."))?;

    let (mut blobs, mut bytes) = (BTreeMap::new(), 0usize);
    let mut folders = VecDeque::from([(String::new(), bundled.sha)]);
    while let Some((prefix, id)) = folders.pop_front() {
        let whole = listing(answers, &id, true)?;
        // GitHub's advice for a listing that is cut short is to take one level at a time.
        let by_level = whole.truncated;
        let found = if by_level {
            listing(answers, &id, false)?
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
            return Err(FolderError::TooManyFiles.to_string().into());
        } else if bytes > MAX_UNPACKED_BYTES {
            return Err(FolderError::TooLarge.to_string().into());
        }
    }
    Ok(Upstream { commit, blobs })
}

fn listing(answers: &Answers, id: &str, recursive: bool) -> Result<Listing, Stop> {
    if !is_git_id(id) {
        return Err(unexpected());
    }
    let query = if recursive { "?recursive=1" } else { "" };
    let url = format!("https://{API_HOST}/repos/{REPOSITORY}/git/trees/{id}{query}");
    let text = answers.body(lasting(url, "application/vnd.github+json"))?;
    match serde_json::from_str::<Listing>(text).map_err(|_| unexpected())? {
        listing if listing.truncated && !recursive => Err(Stop::Failed(
            "GitHub cut the list of files short, so checks would be missing.".into(),
        )),
        listing => Ok(listing),
    }
}

/// For an address that has git's id for its content in it.
fn lasting(url: String, accept: &'static str) -> Request {
    let key = Some(url.clone());
    Request { url, accept, key }
}

impl Answers {
    fn body(&self, request: Request) -> Result<&str, Stop> {
        let host = request.url.split('/').nth(2).unwrap_or_default();
        let cause = match self.by_url.get(&request.url) {
            None => return Err(Stop::Lacks(vec![request])),
            Some(Reply::Answered {
                status: 200, body, ..
            }) => return Ok(body),
            Some(Reply::Answered {
                status, headers, ..
            }) => self.refusal(host, *status, headers),
            Some(Reply::Withheld) => format!(
                "`{host}` can be reached, but refuses the download. That is how GitHub's rate \
                 limit looks, which can last half an hour."
            ),
            Some(Reply::Unanswered { cause }) => format!(
                "`{host}` did not answer ({cause}). You may be offline, or your network may block it."
            ),
        };
        Err(Stop::Failed(cause))
    }

    fn refusal(&self, host: &str, status: u16, headers: &BTreeMap<String, String>) -> String {
        let number = |name: &str| headers.get(name)?.parse::<i64>().ok();
        let in_minutes = |seconds: i64| match seconds.saturating_add(59) / 60 {
            ..=1 => "Try again in a minute.".to_owned(),
            minutes => format!("Try again in {minutes} minutes."),
        };
        match (status, number("retry-after")) {
            (403 | 429, None) if number("x-ratelimit-remaining") == Some(0) => {
                let reset = number("x-ratelimit-reset").map(|at| at.saturating_sub(self.now));
                format!(
                    "GitHub allows each address {} requests an hour, and yours has used them. {}",
                    number("x-ratelimit-limit").unwrap_or(60),
                    in_minutes(reset.unwrap_or(3600)),
                )
            }
            (403 | 429, Some(wait)) => format!("GitHub asks for a pause. {}", in_minutes(wait)),
            (429, None) => format!("GitHub asks for a pause. {}", in_minutes(60)),
            _ => format!("`{host}` answered with the HTTP status {status}."),
        }
    }
}

fn unexpected() -> Stop {
    format!("The answer from `{API_HOST}` is not what GitHub sends. A proxy may be in the way.")
        .into()
}
