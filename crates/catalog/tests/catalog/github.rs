//! Downloads from a GitHub that exists only in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;

use healthpad_catalog::Catalog;
use healthpad_catalog::github::{self, Answers, Reply, Stop};
use serde_json::{Value, json};

const API: &str = "https://api.github.com/repos/argoproj/argo-cd";
const NOW: i64 = 1_000_000;

#[derive(Default)]
struct Fake {
    answers: BTreeMap<String, Reply>,
    asked: RefCell<Vec<String>>,
}

/// The answers that a caller has kept, by their keys.
type Known = BTreeMap<String, Reply>;

fn id(digit: u8) -> String {
    digit.to_string().repeat(40)
}

fn raw(path: &str) -> String {
    format!(
        "https://raw.githubusercontent.com/argoproj/argo-cd/{}/{path}",
        id(0)
    )
}

fn item(kind: &str, path: &str, digit: u8) -> Value {
    json!({ "type": kind, "path": path, "sha": id(digit) })
}

impl Fake {
    fn new() -> Fake {
        let mut fake = Fake::default();
        fake.serve(format!("{API}/commits/v3.4.3"), id(0));
        fake.list(
            0,
            "",
            false,
            [
                item("tree", "cmd", 9),
                item("tree", "resource_customizations", 1),
            ],
        );
        fake.list(
            1,
            "?recursive=1",
            false,
            [
                item("blob", "embed.go", 9),
                item("tree", "a.io", 2),
                item("blob", "a.io/B/health.lua", 3),
                item("blob", "a.io/B/testdata/no #1.yaml", 4),
                item("blob", "a.io/Twin/health.lua", 3),
                item("blob", "a.io/Z/health.lua", 5),
            ],
        );
        fake.serve(raw("LICENSE"), "Apache".into());
        for (path, text) in [
            ("B/health.lua", "b"),
            ("Twin/health.lua", "b"),
            ("Z/health.lua", "z"),
            ("B/testdata/no%20%231.yaml", "kind: B"),
        ] {
            fake.serve(
                raw(&format!("resource_customizations/a.io/{path}")),
                text.into(),
            );
        }
        fake
    }

    fn serve(&mut self, url: String, body: String) {
        let (status, headers) = (200, BTreeMap::new());
        self.answers.insert(
            url,
            Reply::Answered {
                status,
                headers,
                body,
            },
        );
    }

    fn list(&mut self, tree: u8, query: &str, truncated: bool, items: impl AsRef<[Value]>) {
        let listing = json!({ "tree": items.as_ref(), "truncated": truncated });
        self.serve(
            format!("{API}/git/trees/{}{query}", id(tree)),
            listing.to_string(),
        );
    }

    fn download(&self, version: &str, known: &mut Known) -> Result<Catalog, String> {
        self.asked.take();
        self.run(known, |answers| github::download(answers, version))
    }

    fn run(
        &self,
        known: &mut Known,
        step: impl Fn(&Answers) -> Result<Catalog, Stop>,
    ) -> Result<Catalog, String> {
        let mut answers = Answers {
            now: NOW,
            ..Answers::default()
        };
        loop {
            let requests = match step(&answers) {
                Ok(catalog) => return Ok(catalog),
                Err(Stop::Failed(cause)) => return Err(cause),
                Err(Stop::Lacks(requests)) => requests,
            };
            for request in requests {
                let kept = request.key.as_ref().and_then(|key| known.get(key));
                let reply = kept.cloned().unwrap_or_else(|| self.get(&request.url));
                if let (Some(key), Reply::Answered { status: 200, .. }) = (request.key, &reply) {
                    known.insert(key, reply.clone());
                }
                answers.by_url.insert(request.url, reply);
            }
        }
    }

    fn get(&self, url: &str) -> Reply {
        self.asked.borrow_mut().push(url.into());
        let (reply, cause) = (self.answers.get(url).cloned(), "no route".into());
        reply.unwrap_or(Reply::Unanswered { cause })
    }

    fn count(&self, part: &str) -> usize {
        self.asked
            .borrow()
            .iter()
            .filter(|url| url.contains(part))
            .count()
    }
}

#[test]
fn scripts_come_at_once_and_fixtures_when_asked_for() {
    let (fake, mut known) = (Fake::new(), Known::default());
    let catalog = fake.download(" argocd: 3.4.3+1801122", &mut known).unwrap();
    assert_eq!(
        (&*catalog.name, &*catalog.license, catalog.entries().len()),
        ("v3.4.3", "Apache", 3)
    );
    assert_eq!(
        (fake.count(API), fake.count(".lua"), fake.count(".yaml")),
        (3, 2, 0)
    );

    let catalog = Catalog::parse(&catalog.to_text().unwrap()).unwrap();
    let paths = catalog.unfetched("a.io/B");
    let fetch = |answers: &Answers| github::fetch(answers, catalog.clone(), &paths);
    let catalog = fake.run(&mut known, fetch).unwrap();
    assert_eq!(
        catalog.files.open("a.io/B").text("testdata/no #1.yaml"),
        "kind: B"
    );
    assert!(catalog.unfetched("a.io/B").is_empty());
}

#[test]
fn no_script_is_fetched_twice() {
    let (mut fake, mut known) = (Fake::new(), Known::default());
    fake.answers
        .remove(&raw("resource_customizations/a.io/Z/health.lua"));
    let error = fake.download("v3.4.3", &mut known).unwrap_err();
    assert!(
        error.contains("`raw.githubusercontent.com` did not answer"),
        "{error}"
    );

    let fake = Fake::new();
    let catalog = fake.download("v3.4.3", &mut known).unwrap();
    assert_eq!(fake.count(".lua"), 1);

    assert_eq!(fake.download("v3.4.3", &mut known), Ok(catalog));
    assert_eq!(fake.count(".lua"), 0);
}

#[test]
fn a_listing_that_is_cut_short_is_taken_level_by_level() {
    let mut fake = Fake::new();
    fake.list(
        1,
        "?recursive=1",
        true,
        [item("blob", "a.io/B/health.lua", 3)],
    );
    fake.list(1, "", false, [item("tree", "a.io", 2)]);
    fake.list(
        2,
        "?recursive=1",
        false,
        [
            item("blob", "B/health.lua", 3),
            item("blob", "Z/health.lua", 5),
        ],
    );
    let catalog = fake.download("v3.4.3", &mut Known::default()).unwrap();
    assert_eq!(catalog.files.checks(), ["a.io/B", "a.io/Z"]);

    fake.list(1, "", true, [item("tree", "a.io", 2)]);
    assert!(
        fake.download("v3.4.3", &mut Known::default())
            .unwrap_err()
            .contains("cut the list")
    );
}

#[test]
fn a_refusal_says_why_and_ends_the_download() {
    let reset = (NOW + 1500).to_string();
    let spent = [
        ("x-ratelimit-remaining", "0"),
        ("x-ratelimit-reset", &reset),
    ];
    for (status, headers, cause) in [
        (
            403,
            &spent[..],
            "60 requests an hour, and yours has used them. Try again in 25 minutes.",
        ),
        (
            429,
            &[("retry-after", "90")],
            "pause. Try again in 2 minutes.",
        ),
        (429, &[], "pause. Try again in a minute."),
        (422, &[], "no version `v3.4.3`"),
        (503, &[], "HTTP status 503"),
        (200, &[], "A proxy may be in the way."),
    ] {
        let headers = headers
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect();
        let mut fake = Fake::new();
        fake.answers.insert(
            format!("{API}/commits/v3.4.3"),
            Reply::Answered {
                status,
                headers,
                body: "<html>".into(),
            },
        );
        let error = fake.download("v3.4.3", &mut Known::default()).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fake.count(""), 1);
    }
}

#[test]
fn what_is_no_version_is_never_sent() {
    let fake = Fake::new();
    for typed in ["", "..", "../../users", "v3?token=1", "kind: Secret"] {
        assert!(fake.download(typed, &mut Known::default()).is_err());
        assert_eq!(fake.count(""), 0);
    }
}

#[test]
fn a_withheld_answer_is_not_taken_for_being_offline() {
    let mut fake = Fake::new();
    fake.answers.insert(raw("LICENSE"), Reply::Withheld);
    let error = fake.download("v3.4.3", &mut Known::default()).unwrap_err();
    assert!(
        error.contains("rate limit") && !error.contains("offline"),
        "{error}"
    );
}

#[test]
fn a_version_is_taken_as_tools_print_it() {
    let mut fake = Fake::new();
    fake.serve(format!("{API}/commits/release-3.4"), id(0));
    fake.serve(format!("{API}/commits/v3.5.0-rc1"), id(0));
    fake.serve(format!("{API}/commits/stable"), id(0));
    for (typed, name) in [
        ("argocd-server: v3.4.3+1801122", "v3.4.3"),
        (
            "argocd: v3.4.3+1801122.dirty\r\n  GoVersion: go1.24.4",
            "v3.4.3",
        ),
        (
            "argocd: v3.1.9+8665140  Platform: linux/amd64 argocd-server: v3.4.3",
            "v3.4.3",
        ),
        ("quay.io/argoproj/argocd:v3.4.3", "v3.4.3"),
        ("argocd: v3.5.0-rc1+1801122", "v3.5.0-rc1"),
        ("3.4", "v3.4 at 0000000"),
        ("release-3.4", "v3.4 at 0000000"),
        (" stable ", "stable at 0000000"),
    ] {
        let catalog = fake.download(typed, &mut Known::default());
        assert_eq!(catalog.map(|it| it.name).as_deref(), Ok(name), "{typed}");
    }
}
