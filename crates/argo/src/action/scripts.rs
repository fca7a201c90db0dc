//! Where the scripts for a kind's actions come from: argocd-cm, then a folder in Argo CD's layout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use healthpad_check::{Files, Release};
use healthpad_manifest::{Diagnostic, Identity, Located, first_document, is_blank};

use crate::config::{Config, Embedded};
use crate::releases;

/// The folder beside `health.lua` that holds a kind's actions.
pub const FOLDER: &str = "actions";
pub const DISCOVERY_FILE: &str = "discovery.lua";
/// In a folder named after the action.
pub const ACTION_FILE: &str = "action.lua";

/// Argo CD's error for an action that has no script.
pub const NOT_FOUND: &str = "built-in script does not exist";

#[derive(Clone, Debug)]
pub enum Script {
    File {
        path: PathBuf,
        source: String,
    },
    /// In the `actions` text of an argocd-cm entry.
    Config(Embedded),
}

impl Script {
    pub fn source(&self) -> &str {
        match self {
            Script::File { source, .. } => source,
            Script::Config(script) => script.text(),
        }
    }
}

/// The `actions` text of an argocd-cm entry.
struct Configured {
    /// Empty if the entry has none, and Argo CD runs it all the same.
    discovery: Embedded,
    definitions: Vec<(String, Embedded)>,
    merges_bundled: bool,
}

impl Configured {
    fn parse(actions: &Embedded) -> Result<Configured, Diagnostic> {
        let text = if is_blank(actions.text()) {
            "{}"
        } else {
            actions.text()
        };
        let document = first_document(text)?;
        let top = Located::top(text, &document);
        let script = |place: Located| -> Result<_, Diagnostic> {
            Ok(actions.part(place.span().unwrap_or(0..0), &place.string()?))
        };
        let definition = |item: &Located| {
            Ok((
                item.field("name")?.string()?,
                script(item.field(ACTION_FILE)?)?,
            ))
        };
        let definitions = top.field("definitions")?.items()?;
        Ok(Configured {
            discovery: script(top.field(DISCOVERY_FILE)?)?,
            definitions: definitions
                .iter()
                .map(definition)
                .collect::<Result<_, Diagnostic>>()?,
            merges_bundled: top.field("mergeBuiltinActions")?.boolean()?,
        })
    }
}

/// The scripts for one kind. Unlike health checks, actions know no wildcards.
#[derive(Default)]
pub struct Scripts<'a> {
    configured: Option<Configured>,
    /// The kind's `actions` folder.
    folder: Option<(&'a dyn Files, PathBuf)>,
    /// A tree whose `actions` folder has scripts to stand in for those of the entry.
    edited: Option<&'a dyn Files>,
}

impl<'a> Scripts<'a> {
    /// Those in one `actions` folder, whatever the kind.
    pub fn in_folder(files: &'a dyn Files, folder: &Path) -> Self {
        Scripts {
            folder: Some((files, folder.to_owned())),
            ..Scripts::default()
        }
    }

    /// Those for a resource's kind in a tree laid out as `resource_customizations`, if any.
    pub(crate) fn in_tree(files: &'a dyn Files, root: &Path, resource: &Identity) -> Option<Self> {
        let key = resource.group_kind();
        let folder = descend(files, root, key.split('/').chain([FOLDER]))?;
        Some(Scripts::in_folder(files, &folder))
    }

    /// Those that a cluster would use. An error's place is in the configuration's own file.
    pub fn look_up(
        config: &Config,
        bundled: Option<&'a dyn Files>,
        resource: &Identity,
    ) -> Result<Self, Diagnostic> {
        if let Some(fault) = config.faults.first().cloned() {
            return Err(fault);
        }
        let bundled = bundled.and_then(|files| Scripts::in_tree(files, Path::new(""), resource));
        Ok(Scripts {
            folder: bundled.and_then(|bundled| bundled.folder),
            ..Scripts::configured(config, &resource.group_kind())?
        })
    }

    /// Only those of the entry with this key.
    pub fn configured(config: &Config, key: &str) -> Result<Self, Diagnostic> {
        let parse = |actions: &Embedded| {
            Configured::parse(actions).map_err(|error| actions.error_within(error))
        };
        let entry = config.entry(key);
        let actions = entry.and_then(|entry| Some(&entry.actions.as_ref()?.value));
        Ok(Scripts {
            configured: actions
                .filter(|actions| !actions.text().is_empty())
                .map(parse)
                .transpose()?,
            ..Scripts::default()
        })
    }

    /// As a release would find them.
    pub fn under(mut self, release: Release) -> Self {
        if let Some(entry) = &mut self.configured {
            entry.merges_bundled &= release.has(&releases::MERGED_ACTIONS);
        }
        self
    }

    pub fn is_configured(&self) -> bool {
        self.configured.is_some()
    }

    /// As they would be with a tree's `actions` saved into the entry. Without one, only those.
    pub fn with_own(self, files: &'a dyn Files) -> Self {
        match self.is_configured() {
            true => Scripts {
                edited: Some(files),
                ..self
            },
            false => Scripts::in_folder(files, Path::new(FOLDER)),
        }
    }

    fn edited(&self) -> Scripts<'a> {
        let in_tree = |files| Scripts::in_folder(files, Path::new(FOLDER));
        self.edited.map(in_tree).unwrap_or_default()
    }

    /// An entry in argocd-cm hides the folder's discovery, unless it sets `mergeBuiltinActions`.
    pub fn discovery(&self) -> Result<Vec<Script>, Diagnostic> {
        let entry = self.configured.as_ref();
        let configured = entry.map(|entry| Script::Config(entry.discovery.clone()));
        let mut scripts = Vec::from_iter(self.edited().file(&[DISCOVERY_FILE])?.or(configured));
        if entry.is_none_or(|entry| entry.merges_bundled) {
            scripts.extend(self.file(&[DISCOVERY_FILE])?);
        }
        Ok(scripts)
    }

    /// The folder's actions run even when argocd-cm hides them from discovery.
    pub fn action(&self, name: &str) -> Result<Option<Script>, Diagnostic> {
        if let Some(edited) = self.edited().file(&[name, ACTION_FILE])? {
            return Ok(Some(edited));
        }
        match self.definitions().find(|(defined, _)| defined == name) {
            Some((_, script)) => Ok(Some(Script::Config(script.clone()))),
            None => self.file(&[name, ACTION_FILE]),
        }
    }

    /// The actions that have a script, in order.
    pub fn names(&self) -> Vec<String> {
        let mut names: BTreeSet<_> = self.definitions().map(|(name, _)| name.clone()).collect();
        for (files, folder) in self.folder.iter().chain(&self.edited().folder) {
            let has_script = |name: &String| descend(*files, folder, [name, ACTION_FILE]).is_some();
            names.extend(files.list(folder).into_iter().filter(has_script));
        }
        names.into_iter().collect()
    }

    fn definitions(&self) -> impl Iterator<Item = &(String, Embedded)> {
        self.configured.iter().flat_map(|entry| &entry.definitions)
    }

    fn file(&self, names: &[&str]) -> Result<Option<Script>, Diagnostic> {
        let Some((files, folder)) = &self.folder else {
            return Ok(None);
        };
        let read = |file: PathBuf| match files.read(&file) {
            Ok(source) => Ok(Script::File { path: file, source }),
            Err(error) => Err(error.in_file(file)),
        };
        descend(*files, folder, names.iter().copied())
            .map(read)
            .transpose()
    }
}

/// By listing, so that letter case counts on every disk and no name can lead out of the tree.
fn descend<'a>(
    files: &dyn Files,
    folder: &Path,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<PathBuf> {
    names.into_iter().try_fold(folder.to_owned(), |path, name| {
        let exists = files.list(&path).iter().any(|listed| listed == name);
        exists.then(|| path.join(name))
    })
}
