//! The verdict of one script on one resource, which is all that the page's first download can give.
//!
//! It is what [`Ide::verdict`](crate::Ide::verdict) says then, without linking anything else.

use healthpad_argo::releases;
use healthpad_argo::system::BareScript;
use healthpad_check::subjects::Item;
use healthpad_check::{Check, FULL_RUN, Options, Release, Report};
use healthpad_document::Workspace;
use healthpad_manifest::{Resource, TextFile, first_resource};
use serde::{Deserialize, Serialize};

use crate::Shown;

/// A larger text is left to the worker that has to read it anyway. That halves the memory.
const LARGEST_BYTES: usize = 1 << 20;

/// What a glance takes on. Each of these is a few milliseconds' work.
const GLANCE_EFFORT: u64 = FULL_RUN / 1000;
const GLANCE_SCRIPT_BYTES: usize = 16 << 10;
const GLANCE_RESOURCE_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub script: String,
    pub resource_file: String,
    /// YAML or JSON.
    pub resource: String,
    pub open_libs: bool,
    pub release: Option<Release>,
    /// In Unix seconds.
    pub now: i64,
}

impl Request {
    /// None if the verdict takes more. Only an answer tells that a text holds several resources.
    pub fn of(workspace: &Workspace, real_time: i64) -> Option<Request> {
        let file = workspace.shown_resource();
        let is_enough = workspace.settings.system.is_none()
            && !workspace.needs_lookup()
            && workspace.file(file).len() <= LARGEST_BYTES;
        let release = workspace.release().ok()?;
        is_enough.then(|| Request {
            release,
            script: workspace.text(Workspace::SCRIPT).into(),
            resource_file: file.into(),
            resource: workspace.text(file).into(),
            open_libs: workspace.settings.open_libs,
            now: workspace.settings.now.unwrap_or(real_time),
        })
    }
}

/// Answers one request after another. It does not read the same resource twice running.
#[derive(Default)]
pub struct Evaluator(Option<Reading>);

struct Reading {
    file: TextFile,
    first: Item,
    has_more: bool,
}

impl Evaluator {
    /// With [`Shown::has_more`], the report is on the first resource, and the lookup has the last word.
    pub fn evaluate(&mut self, request: Request) -> Shown {
        self.within(FULL_RUN, request)
    }

    /// The same answer if it takes next to no time, and else none, as soon.
    pub fn glance(&mut self, request: Request) -> Option<Shown> {
        let is_small = request.script.len() <= GLANCE_SCRIPT_BYTES
            && request.resource.len() <= GLANCE_RESOURCE_BYTES
            && !may_have_alias(&request.resource);
        let shown = is_small.then(|| self.within(GLANCE_EFFORT, request));
        shown.filter(|shown| shown.report.effort < GLANCE_EFFORT)
    }

    fn within(&mut self, effort: u64, request: Request) -> Shown {
        let script = TextFile::new(Workspace::SCRIPT, request.script);
        let release = releases::or_default(request.release);
        let mut script = match BareScript::new(script, request.open_libs, release) {
            Ok(script) => script,
            Err(cause) => return Shown::of(Report::refused(cause)),
        };
        script.limit_effort(effort);
        let file = TextFile::new(request.resource_file, request.resource);
        self.0
            .take_if(|last| (last.file.name(), last.file.text()) != (file.name(), file.text()));
        let Reading {
            file,
            first,
            has_more,
        } = self.0.get_or_insert_with(|| Reading::of(file));
        let report = match first {
            Ok(first) => script.run(
                &[Resource::written(first, file)],
                Options::at(request.now).explained(),
            ),
            Err(cause) => Report::refused(cause.clone().in_file(file.name())),
        };
        Shown {
            has_more: *has_more,
            ..Shown::of(report)
        }
    }
}

/// With aliases, a short text can stand for millions of values.
fn may_have_alias(yaml: &str) -> bool {
    let starts_name =
        |rest: &str| rest.starts_with(|it: char| it.is_alphanumeric() || "-_".contains(it));
    let has = |sign| yaml.split(sign).skip(1).any(starts_name);
    has('&') && has('*')
}

impl Reading {
    fn of(file: TextFile) -> Reading {
        let (first, has_more) = first_resource(file.text());
        Reading {
            has_more,
            first,
            file: file.clone(),
        }
    }
}
