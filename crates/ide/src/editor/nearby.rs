//! The suites, fixtures and CRDs around a file.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use healthpad_argo::action;
use healthpad_argo::config::{Role, Script};
use healthpad_check::schema::Schema;
use healthpad_check::suite::{Case, Suite};
use healthpad_check::{Files, SystemInfo, join};
use healthpad_document::Workspace;
use healthpad_document::recognise::is_yaml;
use healthpad_manifest::{Identity, TextFile, resources};
use serde_json::Value;

use super::reading::{Check, Reading};
use crate::Schemas;
use crate::resources::copyable;

/// How far below a configuration its checks' folders are looked for.
const MOST_LEVELS: usize = 4;
const MOST_FOLDERS: usize = 2_000;
const MOST_BYTES: usize = 16 << 20;
/// Of one file.
const MOST_RESOURCES: usize = 20;
const FIXTURES: &str = "testdata";
const CRDS: &str = "crds";
const CLUTTER: [&str; 3] = ["node_modules", "target", "vendor"];

#[derive(Default)]
pub struct Nearby {
    /// Each with its folder.
    pub suites: Vec<(&'static SystemInfo, PathBuf)>,
    pub fixtures: Vec<Fixture>,
    definitions: Vec<Schemas>,
    /// Whether a limit was reached, so that there may be more.
    pub is_cut: bool,
}

pub struct Fixture {
    pub file: TextFile,
    /// That of its suite, or else the one that has its `testdata`.
    pub folder: PathBuf,
    /// There is at least one.
    pub resources: Vec<Value>,
    /// The first one's `group/Kind`.
    pub kind: String,
    /// What suites expect of it.
    pub cases: Vec<(&'static SystemInfo, Case)>,
    /// It only lies beside a check. So it lends its fields, but is not run and goes into no link.
    pub is_loose: bool,
}

struct Search<'a> {
    files: &'a dyn Files,
    found: Nearby,
    seen: HashSet<PathBuf>,
    bytes: usize,
}

impl Nearby {
    pub fn gather(files: &dyn Files, reading: &Reading) -> Nearby {
        let mut search = Search {
            files,
            found: Nearby::default(),
            seen: HashSet::from([reading.file.name().into()]),
            bytes: 0,
        };
        let has_keys = reading.scripts.iter().any(|it| !it.key.is_empty());
        search.folders(tops(reading), if has_keys { MOST_LEVELS } else { 0 });
        search.found
    }

    /// Those that are for a check, the loose ones last.
    pub fn fixtures_of(&self, reading: &Reading, check: Check) -> Vec<&Fixture> {
        let has_own = |kind: &str, role| {
            let mut scripts = reading.scripts.iter();
            scripts.any(|other| other.key == kind && other.role == role)
        };
        let is_for_it = |fixture: &&Fixture| match check {
            Check::Lua(script) if script.key.is_empty() || script.key == fixture.kind => true,
            Check::Lua(script) => {
                script.matches(&fixture.kind) && !has_own(&fixture.kind, script.role.clone())
            }
            Check::Cel(_) => fixture.folder == reading.folder(),
        };
        let fixtures = self.fixtures.iter().filter(is_for_it);
        let (mut own, mut loose): (Vec<_>, Vec<_>) = fixtures.partition(|it| !it.is_loose);
        loose.retain(|it| own.is_empty() || own.iter().any(|other| other.kind == it.kind));
        own.extend(loose);
        own
    }

    pub fn schema_of(&self, resource: &Value) -> Option<Schema> {
        self.definitions.iter().find_map(|it| it.if_any(resource))
    }

    /// The schema of the one kind that a script is for. None if it has several.
    pub fn schema_for(&self, script: &Script, fixtures: &[&Fixture]) -> Option<Schema> {
        let Some(first) = fixtures.first() else {
            let mut all = self.definitions.iter();
            let is_its = |it: &Schema| script.key == format!("{}/{}", it.group, it.kind);
            return match &self.definitions[..] {
                [only] if script.key.is_empty() => only.sole(None),
                _ => all.find_map(|it| it.sole(Some(&script.key)).filter(is_its)),
            };
        };
        let is_one_kind = fixtures.iter().all(|it| it.kind == first.kind);
        let is_exact = script.key.is_empty() || script.key == first.kind;
        (is_one_kind && is_exact).then(|| self.schema_of(&first.resources[0]))?
    }
}

/// The folders where the search starts. An action also has the fixtures of its kind's health check.
pub fn tops(reading: &Reading) -> Vec<&Path> {
    let is_action = reading.is_lua && reading.scripts.iter().any(|it| it.role != Role::Health);
    let folder = actions_folder(reading);
    let of_kind = folder
        .parent()
        .filter(|_| is_action && folder.ends_with(action::FOLDER));
    [folder].into_iter().chain(of_kind).collect()
}

/// The folder of an action's or a discovery script's suite.
pub fn actions_folder(reading: &Reading) -> &Path {
    let is_action = Path::new(reading.file.name()).ends_with(action::ACTION_FILE);
    let above = reading.folder().parent().filter(|_| is_action);
    above.unwrap_or(reading.folder())
}

impl Fixture {
    /// As the user would write it in the folder of the open file.
    pub fn name_from(&self, folder: &Path) -> String {
        let path = Path::new(self.file.name());
        let inside = path.strip_prefix(folder);
        let inside = inside.or_else(|_| path.strip_prefix(&self.folder));
        inside.unwrap_or(path).to_string_lossy().replace('\\', "/")
    }
}

impl Search<'_> {
    /// Some folders, and those below them, the nearest first.
    fn folders(&mut self, tops: Vec<&Path>, levels: usize) {
        let mut queue: VecDeque<_> = tops.into_iter().map(|it| (it.to_owned(), 0)).collect();
        for _ in 0..MOST_FOLDERS {
            let Some((folder, level)) = queue.pop_front() else {
                return;
            };
            let names = self.names_in(&folder);
            self.folder(&folder, &names, level == 0);
            let below = names.iter().filter(|it| level < levels && may_lead_on(it));
            queue.extend(below.map(|name| (folder.join(name), level + 1)));
        }
        self.found.is_cut |= !queue.is_empty();
    }

    fn folder(&mut self, folder: &Path, names: &[String], is_top: bool) {
        let has = |name: &str| names.iter().any(|it| it == name);
        for system in healthpad_systems::ALL
            .iter()
            .filter(|it| has(it.suite_file))
        {
            self.suite(folder, system);
        }
        if has(FIXTURES) {
            for path in self.yaml_in(&folder.join(FIXTURES)) {
                self.file(folder, &path, false);
            }
        }
        if is_top || has(FIXTURES) {
            let beside = [self.yaml_in(folder), self.yaml_in(&folder.join(CRDS))].concat();
            for path in beside.into_iter().chain([folder.join(Workspace::CRD)]) {
                self.file(folder, &path, true);
            }
        }
    }

    fn suite(&mut self, folder: &Path, system: &'static SystemInfo) {
        self.found.suites.push((system, folder.into()));
        let file = self.open(&folder.join(system.suite_file));
        let suite = file.and_then(|file| Suite::parse_draft(file.text()).ok());
        for case in suite.unwrap_or_default().cases {
            let path = join(folder, &case.input_path);
            self.file(folder, &path, false);
            let mut fixtures = self.found.fixtures.iter_mut();
            if let Some(fixture) = fixtures.rfind(|it| path == Path::new(it.file.name())) {
                fixture.cases.push((system, case));
            }
        }
    }

    fn file(&mut self, folder: &Path, path: &Path, is_loose: bool) {
        let is_telling = |file: &TextFile| {
            let clues = ["status", "CustomResourceDefinition"];
            !is_loose || clues.iter().any(|clue| file.text().contains(clue))
        };
        let Some(file) = self.open(path).filter(is_telling) else {
            return;
        };
        if file.text().contains("CustomResourceDefinition")
            && let Ok(schemas) = Schemas::from_file(&file)
        {
            return self.found.definitions.push(schemas);
        }
        let read = resources(file.text()).take(MOST_RESOURCES);
        let read = read.filter_map(|item| copyable(&item).ok().cloned());
        let is_live = |resource: &Value| !is_loose || resource["status"].is_object();
        let resources: Vec<_> = read.filter(is_live).collect();
        if let Some(first) = resources.first() {
            self.found.fixtures.push(Fixture {
                kind: Identity::of(first).group_kind(),
                folder: folder.into(),
                cases: Vec::new(),
                resources,
                is_loose,
                file,
            });
        }
    }

    /// None the second time.
    fn open(&mut self, path: &Path) -> Option<TextFile> {
        self.found.is_cut |= self.bytes > MOST_BYTES;
        let is_due = self.bytes <= MOST_BYTES && self.seen.insert(path.into());
        let file = is_due.then(|| self.files.open(path).ok())??;
        self.bytes += file.text().len();
        Some(file)
    }

    fn yaml_in(&self, folder: &Path) -> Vec<PathBuf> {
        let names = self.names_in(folder).into_iter().filter(|it| is_yaml(it));
        names.map(|name| folder.join(name)).collect()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let mut names = self.files.list(folder);
        names.sort();
        names
    }
}

/// Whether a name may be that of a folder with checks below it.
fn may_lead_on(name: &str) -> bool {
    let is_file = is_yaml(name) || name.ends_with(".lua") || name.ends_with(".md");
    let is_part = [FIXTURES, CRDS, action::FOLDER].contains(&name);
    !(is_file || is_part || name.starts_with('.') || CLUTTER.contains(&name))
}
