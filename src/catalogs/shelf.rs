//! What the state holds of catalogues, and which of them goes with a release.

use std::rc::Rc;

use healthpad_ide::catalog::Catalog;
use healthpad_ide::{Release, Workspace, releases};

#[derive(Clone, Default)]
pub struct Catalogs {
    /// Those that are here with their fixtures, the oldest first.
    pub loaded: Vec<Rc<Catalog>>,
    /// The scripts alone: of those, and of the site's that have been wanted.
    pub(super) scripts: Vec<Rc<Catalog>>,
    /// The scripts that stand for Argo CD's bundled checks in the open workspace.
    pub bundled: Option<Rc<Catalog>>,
    /// The user's own checks, which are neither stored nor used in lookups.
    pub tree: Option<Rc<Catalog>>,
    pub(super) hosted: Vec<Hosted>,
    /// The site's further files, whose names are not known until they are loaded.
    pub offered: Vec<String>,
    /// The names of those that the browser keeps.
    pub kept: Vec<String>,
    /// The site's files that did not load, each with a sentence on why.
    pub(super) failed: Vec<(String, String)>,
    /// Whether storage and the site have told what they have.
    pub is_listed: bool,
    /// What the user last chose: a catalogue's name, or a release.
    pub choice: Option<String>,
    /// What the dialog shows, while it is open.
    pub view: Option<View>,
    /// What is being fetched, with the files done and to do.
    pub loading: Option<(usize, usize)>,
    /// Why the last attempt to load failed.
    pub problem: Option<String>,
}

/// A release that the site offers, and its two files.
#[derive(Clone)]
pub(super) struct Hosted {
    pub name: String,
    pub file: String,
    pub scripts: String,
}

/// How much of a catalogue is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Scripts,
    Whole,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Catalog,
    Tree,
    Upgrade,
    Add,
}

/// None for a name that is of no release that healthpad knows.
pub fn release_of(name: &str) -> Option<Release> {
    releases::parse(name).ok()
}

impl Catalogs {
    /// Of all that are here or on the site.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.hosted.iter().map(|it| &*it.name).collect();
        for catalog in self.loaded.iter().rev() {
            if !names.contains(&&*catalog.name) {
                names.push(&catalog.name);
            }
        }
        names
    }

    /// The catalogue of that very release, or else the newest of its series.
    pub fn name_for(&self, release: Release) -> Option<&str> {
        let fit = |name: &&str| {
            let own = release_of(name).filter(|own| own.series() == release.series())?;
            let is_chosen = self.choice.as_deref() == Some(name);
            Some((own == release, own.patch.unwrap_or(u16::MAX), is_chosen))
        };
        let names = self.names().into_iter().rev();
        names.filter(|name| fit(name).is_some()).max_by_key(fit)
    }

    /// A catalogue of no release stays in use, in every workspace, until a release is chosen.
    pub fn name_in(&self, workspace: &Workspace) -> Option<&str> {
        let release = workspace.release().ok()?;
        let names = self.names();
        let other = match self.valid_choice() {
            Some(choice) => Some(choice).filter(|it| release_of(it).is_none()),
            None if self.preferred().is_none() => names.first().copied(),
            None => None,
        };
        other.or_else(|| self.name_for(releases::or_default(release)))
    }

    /// What a new workspace opens on: the user's last choice, or else the site's newest.
    pub fn preferred(&self) -> Option<Release> {
        let chosen = self.choice.as_deref().and_then(release_of);
        let hosted = self.hosted.iter().filter_map(|it| release_of(&it.name));
        let any = || self.names().into_iter().filter_map(release_of).max();
        chosen.or(hosted.max()).or_else(any)
    }

    pub fn named(&self, name: &str) -> Option<&Rc<Catalog>> {
        self.part(name, Part::Whole)
    }

    pub fn part(&self, name: &str, part: Part) -> Option<&Rc<Catalog>> {
        let shelf = match part {
            Part::Scripts => &self.scripts,
            Part::Whole => &self.loaded,
        };
        shelf.iter().find(|catalog| catalog.name == name)
    }

    /// Why the site's copy did not load.
    pub fn failure(&self, name: &str, part: Part) -> Option<&str> {
        let file = self.lacking_file(name, part)?;
        let (_, cause) = self.failed.iter().find(|(failed, _)| failed == file)?;
        Some(cause)
    }

    /// Whether the workspace's bundled checks may yet arrive.
    pub fn are_coming(&self, workspace: &Workspace) -> bool {
        let is_coming = |name| self.is_coming(name, Part::Scripts);
        !self.is_listed || self.bundled.is_none() && self.name_in(workspace).is_some_and(is_coming)
    }

    pub fn is_coming(&self, name: &str, part: Part) -> bool {
        self.file_to_fetch(name, part).is_some()
    }

    /// Brings `bundled` in line with the workspace's release.
    pub fn follow(&mut self, workspace: &Workspace) {
        let name = self.name_in(workspace);
        self.bundled = name.and_then(|name| self.part(name, Part::Scripts).cloned());
    }

    pub(super) fn file_to_fetch(&self, name: &str, part: Part) -> Option<&str> {
        let has_failed = self.failure(name, part).is_some();
        self.lacking_file(name, part).filter(|_| !has_failed)
    }

    pub(super) fn lacking_file(&self, name: &str, part: Part) -> Option<&str> {
        let hosted = self.hosted.iter().find(|it| it.name == name);
        let hosted = hosted.filter(|_| self.part(name, part).is_none())?;
        Some(match part {
            Part::Scripts => &hosted.scripts,
            Part::Whole => &hosted.file,
        })
    }

    pub(super) fn put(&mut self, catalog: Rc<Catalog>, part: Part) {
        self.scripts.retain(|other| other.name != catalog.name);
        self.scripts.push(Rc::new(catalog.scripts()));
        if part == Part::Whole {
            self.loaded.retain(|other| other.name != catalog.name);
            let older = self.loaded.iter();
            let older = older.filter(|other| other.release() < catalog.release());
            self.loaded.insert(older.count(), catalog);
        }
    }

    /// Not that of a catalogue that is gone.
    fn valid_choice(&self) -> Option<&str> {
        let choice = self.choice.as_deref();
        choice.filter(|it| release_of(it).is_some() || self.names().contains(it))
    }
}
