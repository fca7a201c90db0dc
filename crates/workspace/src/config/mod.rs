//! A workspace under Argo CD's lookup: its configuration, with the script laid over one entry.

mod recognise;
mod write;

use healthpad_argo::config::{Config, Draft};
pub use healthpad_argo::config::{Form, Remark, Target};
pub use healthpad_argo::{Candidate, NearMiss, Origin, Route};
use healthpad_argo::{Files, Lookup};
use healthpad_manifest::{Document, Error, Identity, Lines};
use serde::{Deserialize, Serialize};

use crate::evaluate::evaluate_read;
use crate::explanation::Explanation;
use crate::lookup::{self, Judged, Options};
use crate::reading::Resources;
use crate::table::{Row, Table};
use crate::{Folder, Outcome, Report, Request, Workspace};
pub use recognise::{is_config, is_live};
pub use write::{Saved, export, rename, save};

const FOLDER: &str = ".healthpad/config/";

/// As [`Settings::entry`](crate::Settings::entry): among several kinds, the script is for none.
pub const NO_ENTRY: &str = "/";

/// What a configuration file holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    pub form: Option<Form>,
    pub checks: Vec<Listed>,
    /// The position of the check that is most likely wanted: the one meant for the resource on show.
    pub suggested: usize,
    pub faults: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub key: String,
    pub script: String,
    pub open_libs: bool,
}

/// How the resource on show found its check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Looked {
    pub route: Route,
    /// Whether the check that wins is the workspace's own script.
    pub is_own: bool,
    /// The key that the workspace's script stands for.
    pub script_key: Option<String>,
    /// Where a script other than the workspace's failed.
    pub failure: Option<Remark>,
}

/// Every resource of the file on show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub table: Table,
    pub kinds: Vec<String>,
    /// The key that the workspace's script stands for.
    pub script_key: Option<String>,
}

impl Workspace {
    /// The configuration's name among the files, if one is open.
    pub fn config_file(&self) -> Option<&str> {
        let mut names = self.files.keys().map(String::as_str);
        names.find(|name| name.starts_with(FOLDER))
    }

    /// The configuration's own name.
    pub fn config_name(&self) -> Option<&str> {
        self.config_file()?.strip_prefix(FOLDER)
    }

    /// Takes the place of any other. The script is no longer that of an entry.
    pub fn open_config(&mut self, name: &str, text: &str) {
        self.close_config();
        self.set_file(&format!("{FOLDER}{name}"), text);
    }

    /// Gives the open configuration a new text.
    pub fn set_config(&mut self, text: &str) {
        if let Some(file) = self.config_file().map(String::from) {
            self.set_file(&file, text);
        }
    }

    pub fn has_config_of(&self, other: &Workspace) -> bool {
        let file = self.config_file();
        file == other.config_file() && file.is_none_or(|file| self.file(file) == other.file(file))
    }

    pub fn close_config(&mut self) {
        self.files.retain(|name, _| !name.starts_with(FOLDER));
        self.settings.entry = None;
    }

    pub fn has_script(&self) -> bool {
        self.has_text(Self::SCRIPT)
    }

    /// Whether the verdict is the lookup's, even for a file that holds only one resource.
    pub fn needs_lookup(&self) -> bool {
        let has_resource = !self.file(self.shown_resource()).trim_ascii().is_empty();
        has_resource && (!self.has_script() || self.config_file().is_some())
    }

    pub(crate) fn config(&self) -> Config {
        let file = self.config_file().zip(self.config_name());
        file.map_or_else(Config::default, |(file, name)| {
            Config::read(name, &self.text(file))
        })
    }

    /// The configuration as it would be with the script saved under `key`.
    pub(crate) fn config_with_script(&self, key: Option<String>) -> Config {
        let mut config = self.config();
        if let Some(key) = key {
            config.overlay(Workspace::SCRIPT, &self.draft(key));
        }
        config
    }

    /// The key that the script stands for, among the resources on show and their kinds.
    fn script_key(&self, shown: &[Result<Document, Error>], kinds: &[String]) -> Option<String> {
        let entry = self.settings.entry.clone();
        if entry.as_deref() == Some(NO_ENTRY) && kinds.len() > 1 {
            return None;
        }
        let entry = entry
            .filter(|key| self.config_file().is_some() || (kinds.len() > 1 && kinds.contains(key)));
        let of_other_cases = || {
            let other = self
                .resource_names()
                .find(|name| *name != self.shown_resource())?;
            let (first, _) = self.first_resource(other).ok()?;
            Some(Identity::of(&first).group_kind()).filter(|kind| kinds.contains(kind))
        };
        let guess =
            || of_other_cases().or_else(|| lookup::likely_kind(shown, &self.text(Self::SCRIPT)));
        entry.or_else(|| guess().filter(|_| self.has_script()))
    }

    fn draft(&self, key: String) -> Draft {
        Draft {
            key,
            script: self.text(Self::SCRIPT).into(),
            open_libs: self.settings.open_libs,
        }
    }
}

/// The resources on show, and the configuration as it would be with the script saved.
pub(crate) struct Scene {
    resources: Resources,
    lines: Lines,
    kinds: Vec<String>,
    script_key: Option<String>,
    pub config: Config,
}

impl Scene {
    /// The resource that was chosen, or else the first that can be read.
    pub fn shown(&self, workspace: &Workspace) -> &Result<Document, Error> {
        let chosen = workspace
            .settings
            .item
            .and_then(|item| self.resources.get(item));
        let readable = || self.resources.iter().find(|resource| resource.is_ok());
        chosen.or_else(readable).unwrap_or(&self.resources[0])
    }

    pub fn of(workspace: &Workspace) -> Scene {
        let text = workspace.text(workspace.shown_resource());
        let resources = workspace.shown_resources();
        let kinds = lookup::kinds(&resources);
        let script_key = workspace.script_key(&resources, &kinds);
        let config = workspace.config_with_script(script_key.clone());
        Scene {
            lines: Lines::of(&text),
            resources,
            kinds,
            script_key,
            config,
        }
    }
}

/// The verdict on the resource on show, by Argo CD's lookup.
pub fn look_up(
    workspace: &Workspace,
    bundled: Option<&Folder>,
    now: i64,
) -> (Report, Option<Looked>) {
    let scene = Scene::of(workspace);
    let has_more = scene.resources.len() > 1;
    if !has_more && !workspace.needs_lookup() {
        let request = Request {
            explain: true,
            ..workspace.request(workspace.shown_resource(), now)
        };
        return (evaluate_read(&request, &scene.resources[0]), None);
    }
    let mut lookup = Lookup::new(&scene.config, bundled.map(|files| files as &dyn Files));
    let options = Options { now, explain: true };
    let judged = lookup::judge(scene.shown(workspace), &scene.lines, &mut lookup, options);
    let route = judged
        .report
        .subject
        .as_ref()
        .map(|subject| lookup.route(subject));
    let looked = route.map(|route| Looked {
        is_own: route.winner().is_some_and(|winner| {
            matches!(winner.origin, Origin::Entry | Origin::Wildcard)
                && Some(&winner.key) == scene.script_key.as_ref()
        }),
        route: (*route).clone(),
        script_key: scene.script_key.clone(),
        failure: failure(&judged),
    });
    let mut report = Report {
        has_more,
        ..judged.report
    };
    match &looked {
        Some(looked) if looked.is_own => in_own_script(&mut report, workspace),
        _ => without_script(&mut report),
    }
    (report, looked)
}

fn failure(judged: &Judged) -> Option<Remark> {
    judged.unreadable_script.clone().or_else(|| {
        Some(Remark {
            location: Some(judged.error_location()?),
            file: judged.script.as_ref()?.file_name().into(),
            message: String::new(),
        })
    })
}

/// A script past a limit is reported at its place in the configuration, which is not the pane's.
fn in_own_script(report: &mut Report, workspace: &Workspace) {
    if let Outcome::Problem(problem) = &mut report.outcome {
        let error = healthpad_argo::Check::new(&workspace.text(Workspace::SCRIPT)).err();
        problem.location = error.and_then(|error| error.location);
    }
}

/// Drops every place in a script, since the one that ran is not the one on show.
fn without_script(report: &mut Report) {
    match &mut report.outcome {
        Outcome::ScriptError(error) => {
            (error.line, error.span, error.needs_open_libs) = (None, None, false)
        }
        Outcome::Problem(problem) if problem.input == crate::Input::Script => {
            problem.location = None
        }
        _ => {}
    }
    report.explanation = report.explanation.take().map(|mut explanation| {
        explanation
            .reads
            .iter_mut()
            .for_each(|read| read.in_check.clear());
        Explanation {
            sentence: explanation.sentence,
            consequence: explanation.consequence,
            reads: explanation.reads,
            ..Explanation::default()
        }
    });
}

/// Judges every resource on show. `progress` hears how many are done, and of how many.
pub fn survey(
    workspace: &Workspace,
    bundled: Option<&Folder>,
    now: i64,
    mut progress: impl FnMut(usize, usize),
) -> Survey {
    let scene = Scene::of(workspace);
    let mut lookup = Lookup::new(&scene.config, bundled.map(|files| files as &dyn Files));
    let options = Options {
        now,
        explain: false,
    };
    let row = |(item, resource)| {
        progress(item, scene.resources.len());
        Row::of(
            item,
            &lookup::judge(resource, &scene.lines, &mut lookup, options),
        )
    };
    let rows = scene.resources.iter().enumerate().map(row).collect();
    Survey {
        table: Table::of(rows),
        kinds: scene.kinds,
        script_key: scene.script_key,
    }
}

/// Reads the configuration as it is, without the workspace's script.
pub fn overview(workspace: &Workspace) -> Overview {
    let config = workspace.config();
    let listed = config.entries.iter().filter_map(|entry| {
        let script = &entry.health.as_ref()?.value;
        Some(Listed {
            key: entry.key.clone(),
            script: script.text().into(),
            open_libs: entry.open_libs(),
        })
    });
    let checks: Vec<_> = listed.collect();
    let mut lookup = Lookup::new(&config, None);
    let shown = workspace.shown_resources();
    let suggested = shown.iter().flatten().find_map(|resource| {
        let route = lookup.route(&Identity::of(resource.value()));
        let keys = route.candidates.iter().map(|candidate| &candidate.key);
        let mut keys = keys.chain(route.near_misses.iter().map(|miss| &miss.key));
        keys.find_map(|key| checks.iter().position(|check| check.key == *key))
    });
    Overview {
        form: config.form,
        suggested: suggested.unwrap_or(0),
        warnings: config.review(),
        faults: config.faults.clone(),
        checks,
    }
}
