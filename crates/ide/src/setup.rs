//! Which check judges a resource, and under which settings.

mod given;

use std::collections::{BTreeSet, HashMap, HashSet};

use healthpad_argo::system::texts_in;
use healthpad_check::subjects::Item;
use healthpad_check::{Check, Cluster, Files, Release, Sources, SystemInfo};
use healthpad_document::{Folder, NO_ENTRY, Workspace};
use healthpad_manifest::{Diagnostic, Document, Identity, TextFile, nearest, resources};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Ide;
use crate::resources::first_of;
pub use given::Given;

/// All that an answer on the page depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub workspace: Workspace,
    /// The scripts of the catalogue in use. Only what goes through the lookup needs them.
    pub bundled: Option<Folder>,
    /// That catalogue's name.
    pub catalog: String,
    /// In Unix seconds. The workspace's own clock overrides it.
    pub real_time: i64,
    /// Whether the script is still an example's, and so not meant for a built-in kind.
    pub is_example: bool,
}

/// A check, and all that it runs under.
#[derive(Clone)]
pub struct Setup {
    pub system: &'static SystemInfo,
    /// The user's own.
    pub check: Option<TextFile>,
    pub scope: Scope,
    /// What it is for, as `group/Kind`, if the user has said so.
    pub kind: Option<String>,
    pub configuration: Vec<TextFile>,
    pub bundled: Option<Folder>,
    /// The bundled scripts of other releases, as far as they are at hand.
    pub shelf: Vec<(Release, Folder)>,
    /// Lua's `useOpenLibs`. None leaves it as the configuration has it.
    pub open_libs: Option<bool>,
    /// Whose rules apply. None for the one that the system mirrors.
    pub release: Option<Release>,
    /// In Unix seconds.
    pub now: i64,
}

/// Which resources the user's own check judges. A system with a lookup leaves the others to that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// Those of this key of argocd-cm. If the user has no check, that entry judges every resource.
    Entry(String),
    Nothing,
    /// Those of the kind that it seems to be for.
    LikelyKind,
    /// The same but, among several, never a kind that is part of Kubernetes.
    LikelyCustomKind,
}

pub(crate) struct Loaded<'a> {
    pub check: Box<dyn Check + 'a>,
    /// The key that the user's own check stands for in the lookup.
    pub key: Option<String>,
}

impl Loaded<'_> {
    /// Whether the lookup gives a resource to the user's own check.
    pub fn is_for(&self, resource: &Identity) -> bool {
        let route = self.check.route(resource);
        let winner = route.as_ref().and_then(|route| route.winner());
        winner.is_some_and(|winner| Some(&winner.key) == self.key.as_ref())
    }
}

impl Question {
    pub fn new(workspace: Workspace, real_time: i64) -> Question {
        Question {
            workspace,
            real_time,
            ..Question::default()
        }
    }

    /// The time that checks see.
    pub fn now(&self) -> i64 {
        self.workspace.settings.now.unwrap_or(self.real_time)
    }

    /// The release that was chosen for the system on show.
    pub fn release(&self) -> Option<Release> {
        self.workspace.release().ok().flatten()
    }

    /// The check on show, for every resource. None for a system that this release lacks.
    pub(crate) fn bare(&self) -> Option<Setup> {
        let is_known = self.workspace.unknown_system().is_none();
        is_known.then(|| self.bare_of(self.workspace.system()))
    }

    pub(crate) fn bare_of(&self, system: &'static SystemInfo) -> Setup {
        let check = system
            .check_file()
            .map(|file| self.workspace.text_file(file));
        Setup {
            open_libs: Some(self.workspace.settings.open_libs),
            release: self.workspace.release_of(system).ok().flatten(),
            ..Setup::bare(system, check, self.now())
        }
    }

    /// The same as a cluster would have it, with the script saved for its kind among those of `file`.
    pub(crate) fn in_cluster(
        &self,
        system: &'static SystemInfo,
        file: &str,
        items: &[Item],
    ) -> Setup {
        let bare = self.bare_of(system);
        if !system.features.lookup {
            return bare;
        }
        let kinds = kinds(items);
        Setup {
            scope: self.scope(file, &kinds),
            configuration: Vec::from_iter(self.workspace.configuration()),
            bundled: self.bundled_for(&kinds),
            ..bare
        }
    }

    /// The scripts that a link carried count over the catalogue's. Without a catalogue they must
    /// cover every kind, or the others would seem to have no check.
    fn bundled_for(&self, kinds: &[String]) -> Option<Folder> {
        let carried = |kind| Some((kind, self.workspace.carried_script(kind)?));
        let carried = kinds.iter().map(String::as_str).filter_map(carried);
        let carried: Vec<_> = carried.collect();
        let are_enough = !carried.is_empty() && carried.len() == kinds.len();
        let mut scripts = self.bundled.clone().or(are_enough.then(Folder::default))?;
        for (kind, script) in carried {
            let file = format!("{kind}/{}", Workspace::SCRIPT);
            scripts.replace(&file, script.as_bytes()).ok()?;
        }
        Some(scripts)
    }

    fn scope(&self, file: &str, kinds: &[String]) -> Scope {
        let workspace = &self.workspace;
        let is_usable = |key: &String| {
            workspace.config_file().is_some() || kinds.len() > 1 && kinds.contains(key)
        };
        match &workspace.settings.entry {
            Some(key) if key == NO_ENTRY && kinds.len() > 1 => return Scope::Nothing,
            Some(key) if is_usable(key) => return Scope::Entry(key.clone()),
            _ if !workspace.has_script() => return Scope::Nothing,
            _ => {}
        }
        let other_case = workspace.resource_names().find(|name| *name != file);
        let other_case = other_case.and_then(|name| first_of(workspace, name));
        match other_case.map(|resource| Identity::of(&resource).group_kind()) {
            Some(kind) if kinds.contains(&kind) => Scope::Entry(kind),
            None if !self.is_example => Scope::LikelyKind,
            _ => Scope::LikelyCustomKind,
        }
    }
}

impl Setup {
    pub fn bare(system: &'static SystemInfo, check: Option<TextFile>, now: i64) -> Setup {
        Setup {
            system,
            check,
            scope: Scope::Everything,
            kind: None,
            configuration: Vec::new(),
            bundled: None,
            shelf: Vec::new(),
            open_libs: None,
            release: None,
            now,
        }
    }

    /// A suite runs with the libraries open.
    pub(crate) fn in_suite(self) -> Setup {
        let open_libs = Some(true);
        Setup { open_libs, ..self }
    }

    /// The text of one of its files, to quote from.
    pub fn text_of(&self, name: &str) -> Option<TextFile> {
        let mut given = self.check.iter().chain(&self.configuration);
        let given = given.find(|file| file.name() == name).cloned();
        given.or_else(|| Files::open(self.bundled.as_ref()?, name.as_ref()).ok())
    }

    /// Whether choosing the check takes a look at all the resources.
    pub(crate) fn guesses(&self) -> bool {
        self.check.is_some() && matches!(self.scope, Scope::LikelyKind | Scope::LikelyCustomKind)
    }

    pub(crate) fn bundled_files(&self) -> Option<&dyn Files> {
        self.bundled.as_ref().map(|files| files as &dyn Files)
    }
}

impl Ide {
    /// The check for the resources of some files, which are read only if it takes a look at them.
    pub(crate) fn load_for<'a>(
        self,
        setup: &'a Setup,
        files: &[TextFile],
    ) -> Result<Loaded<'a>, Diagnostic> {
        let files = files.iter().filter(|_| setup.guesses());
        let items: Vec<_> = files.flat_map(|file| resources(file.text())).collect();
        let Loaded { check, key } = self.load(setup, &items)?;
        if let (Scope::Entry(key), None) = (&setup.scope, &setup.check)
            && !check.diagnostics().iter().any(Diagnostic::is_error)
        {
            let keys: Vec<_> = check.entries().into_iter().map(|(key, _)| key).collect();
            if !keys.contains(key) {
                let file = setup.configuration.last().cloned().unwrap_or_default();
                let meant = nearest(key, keys.iter().map(String::as_str));
                return Err(Diagnostic {
                    hint: meant.map(|meant| format!("Did you mean `{meant}`?")),
                    ..file.error(None, format!("No check has the key `{key}`."))
                });
            }
        }
        Ok(Loaded { check, key })
    }

    /// The same with its warnings, for what has nothing to say of a configuration that does not load.
    pub(crate) fn load_sound<'a>(
        self,
        setup: &'a Setup,
        files: &[TextFile],
    ) -> Result<(Box<dyn Check + 'a>, Vec<Diagnostic>), Diagnostic> {
        let check = self.load_for(setup, files)?.check;
        let (errors, warnings): (Vec<_>, _) = check
            .diagnostics()
            .into_iter()
            .partition(Diagnostic::is_error);
        // A system without a lookup tells of its errors in each verdict.
        let fault = errors.into_iter().find(|_| setup.system.features.lookup);
        fault.map_or(Ok((check, warnings)), Err)
    }

    /// The check for some resources.
    pub(crate) fn load<'a>(
        self,
        setup: &'a Setup,
        items: &[Item],
    ) -> Result<Loaded<'a>, Diagnostic> {
        let key = self.script_key(setup, items);
        let check = self.load_under(setup, key.clone(), setup.release, setup.bundled.as_ref())?;
        Ok(Loaded { check, key })
    }

    /// The same for any release, with the user's own check standing for `key`.
    pub(crate) fn load_under<'a>(
        self,
        setup: &'a Setup,
        key: Option<String>,
        release: Option<Release>,
        bundled: Option<&'a Folder>,
    ) -> Result<Box<dyn Check + 'a>, Diagnostic> {
        let cluster = (setup.scope != Scope::Everything).then(|| Cluster {
            configuration: &setup.configuration,
            bundled: bundled.map(|files| files as &dyn Files),
            key,
        });
        self.system(setup.system).load(Sources {
            check: setup.check.clone(),
            open_libs: setup.open_libs,
            release,
            cluster,
        })
    }

    /// The user's own check, for every resource.
    pub(crate) fn load_bare(self, setup: &Setup) -> Result<Box<dyn Check>, Diagnostic> {
        self.system(setup.system).load(Sources {
            open_libs: setup.open_libs,
            release: setup.release,
            ..Sources::bare(setup.check.clone())
        })
    }

    pub(crate) fn script_key(self, setup: &Setup, items: &[Item]) -> Option<String> {
        match &setup.scope {
            Scope::Entry(key) => Some(key.clone()),
            _ if setup.guesses() => self.likely_kind(setup, items),
            _ => None,
        }
    }

    /// The only kind or else, custom kinds first, the one with most of the words that the check names.
    fn likely_kind(self, setup: &Setup, items: &[Item]) -> Option<String> {
        let mut kinds = kinds(items);
        let only_custom =
            setup.scope == Scope::LikelyCustomKind || kinds.iter().any(|it| is_custom(it));
        if kinds.len() > 1 && only_custom {
            kinds.retain(|it| is_custom(it));
        }
        if kinds.len() < 2 {
            return kinds.pop();
        }
        let named = texts_in(setup.check.as_ref().map_or("", TextFile::text));
        let mut found = HashMap::<_, BTreeSet<_>>::new();
        for resource in items.iter().flatten().map(Document::value) {
            let found = found
                .entry(Identity::of(resource).group_kind())
                .or_default();
            each_word(resource, &mut |word| found.extend(named.get(word)));
        }
        kinds.into_iter().rev().max_by_key(|kind| found[kind].len())
    }
}

/// As `group/Kind`, in order and each once.
pub(crate) fn kinds(items: &[Item]) -> Vec<String> {
    let mut seen = HashSet::new();
    let resources = items.iter().flatten();
    let kinds = resources.map(|resource| Identity::of(resource.value()).group_kind());
    kinds.filter(|kind| seen.insert(kind.clone())).collect()
}

/// Whether a `group/Kind` is no part of Kubernetes.
pub(crate) fn is_custom(kind: &str) -> bool {
    let group = kind.rsplit_once('/').map_or("", |(group, _)| group);
    group.contains('.') && !group.ends_with(".k8s.io")
}

/// Visits every key and every string.
fn each_word(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| each_word(item, visit)),
        Value::Object(fields) => {
            for (key, field) in fields {
                visit(key);
                each_word(field, visit);
            }
        }
        _ => {}
    }
}
