//! The catalogues at hand and a dropped tree of checks: what the state holds of them, and how they
//! get there.

mod kept;
mod network;

use std::cell::RefCell;
use std::rc::Rc;

use healthpad_ide::Folder;
use healthpad_ide::catalog::Catalog;
use healthpad_ide::catalog::github::{self, Known};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::state::{Action, State};
use crate::store::Store;

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::default();
}

#[derive(Clone, Default, PartialEq)]
pub struct Catalogs {
    pub loaded: Vec<Rc<Catalog>>,
    /// The scripts of the catalogue that stands for Argo CD's bundled checks.
    pub bundled: Option<Rc<Catalog>>,
    /// The user's own checks, which are neither stored nor used in lookups.
    pub tree: Option<Rc<Catalog>>,
    /// The files that the site offers and that are not loaded yet.
    pub hosted: Vec<String>,
    /// What the dialog shows, while it is open.
    pub view: Option<View>,
    /// What is being fetched, with the files done and to do.
    pub loading: Option<(usize, usize)>,
    /// Why the last attempt to load failed.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Catalog,
    Tree,
    Upgrade,
    Add,
}

impl Catalogs {
    /// The whole of the catalogue whose scripts are `bundled`.
    pub fn in_use(&self) -> Option<&Rc<Catalog>> {
        self.named(&self.bundled.as_ref()?.name)
    }

    pub fn named(&self, name: &str) -> Option<&Rc<Catalog>> {
        self.loaded.iter().find(|catalog| catalog.name == name)
    }

    fn put(&mut self, catalog: Catalog) {
        let name = catalog.name.clone();
        self.loaded.retain(|other| other.name != name);
        self.loaded.push(Rc::new(catalog));
        self.loaded.sort_by_cached_key(|catalog| catalog.release());
        if self
            .bundled
            .as_ref()
            .is_none_or(|bundled| bundled.name == name)
        {
            self.choose(&name);
        }
    }

    /// Falls back on the newest.
    fn choose(&mut self, name: &str) {
        let chosen = self.named(name).or(self.loaded.last());
        self.bundled = chosen.map(|catalog| Rc::new(catalog.scripts()));
    }
}

fn change(store: &Store, change: impl FnOnce(&mut Catalogs) + 'static) {
    store.dispatch(Action::Catalogs(Box::new(change)));
}

/// Loads the catalogues from storage and from the site, once the first verdict is on show.
#[hook]
pub fn use_catalogs(state: &State, store: &Store) {
    let store = store.clone();
    use_effect_with(state.answer.is_some(), |&has_verdict| {
        if has_verdict {
            spawn_local(restore(store));
        }
    });
}

async fn restore(store: Store) {
    let (kept, name) = (kept::all().await, kept::name_in_use().unwrap_or_default());
    change(&store, move |catalogs| {
        kept.into_iter().for_each(|catalog| catalogs.put(catalog));
        catalogs.choose(&name);
    });
    let files = network::hosted_files().await.unwrap_or_else(|problem| {
        change(&store, |catalogs| catalogs.problem = Some(problem));
        Vec::new()
    });
    let first = files.first().cloned();
    change(&store, |catalogs| catalogs.hosted = files);
    if let Some(file) = first
        && let Some(catalog) = load(&store, hosted(&store, file)).await
    {
        keep(&store, catalog).await;
    }
}

/// Opens the dialog on a view, or closes it.
pub fn show(store: &Store, view: Option<View>) {
    change(store, move |catalogs| catalogs.view = view);
}

pub fn choose(store: &Store, name: String) {
    kept::set_name_in_use(&name);
    change(store, move |catalogs| catalogs.choose(&name));
}

pub fn remove(store: &Store, name: String) {
    let forgotten = name.clone();
    spawn_local(async move { kept::remove(&forgotten).await });
    change(store, move |catalogs| {
        catalogs.loaded.retain(|catalog| catalog.name != name);
        catalogs.choose("");
    });
}

/// Lists the checks of a dropped folder or zip.
pub fn open_tree(store: &Store, files: Folder) {
    let tree = Catalog {
        files,
        ..Catalog::default()
    };
    change(store, |catalogs| {
        catalogs.tree = Some(Rc::new(tree));
        catalogs.view = Some(View::Tree);
    });
}

/// Adds the catalogue in a file that the user gave.
pub fn open_file(store: &Store, file: gloo::file::File) {
    show(store, Some(View::Add));
    add(store, async move {
        let refused =
            |cause: &dyn std::fmt::Display| format!("`{}` was not opened. {cause}", file.name());
        Catalog::check_size(file.size().try_into().unwrap_or(usize::MAX))
            .map_err(|error| refused(&error))?;
        let text = gloo::file::futures::read_as_text(&file).await;
        Catalog::parse(&text.map_err(|error| refused(&error))?).map_err(|error| refused(&error))
    });
}

pub fn open_hosted(store: &Store, file: String) {
    let owned = store.clone();
    add(store, async move { hosted(&owned, file).await });
}

/// Only ever on the user's click.
pub fn download(store: &Store, catalogs: &Catalogs, version: String) {
    let (client, mut known) = (client(store), KNOWN.take());
    catalogs
        .loaded
        .iter()
        .for_each(|catalog| known.learn(catalog));
    add(store, async move {
        let result = github::download(&client, &version, &mut known).await;
        KNOWN.set(known);
        result.map_err(|cause| format!("Nothing was loaded. {cause}"))
    });
}

/// The catalogue's files with all of one check's among them. None if some cannot be fetched.
pub async fn complete(store: &Store, catalog: &Catalog, check: &str) -> Option<Folder> {
    let paths = catalog.unfetched(check);
    if paths.is_empty() {
        return Some(catalog.files.clone());
    }
    let fetching = async {
        let mut known = Known::default();
        let fetched = github::fetch(&client(store), catalog.clone(), &paths, &mut known).await;
        fetched.map_err(|cause| format!("The fixtures of `{check}` were not loaded. {cause}"))
    };
    let catalog = load(store, fetching).await?;
    let files = catalog.files.clone();
    keep(store, catalog).await;
    Some(files)
}

async fn hosted(store: &Store, file: String) -> Result<Catalog, String> {
    let catalog = network::hosted(&file).await;
    let catalog =
        catalog.map_err(|cause| format!("This site's `{file}` was not loaded. {cause}"))?;
    change(store, move |catalogs| {
        catalogs.hosted.retain(|other| *other != file)
    });
    Ok(catalog)
}

/// Puts a catalogue to use and on show, if it loads.
fn add(store: &Store, loading: impl Future<Output = Result<Catalog, String>> + 'static) {
    let store = store.clone();
    spawn_local(async move {
        if let Some(catalog) = load(&store, loading).await {
            let name = catalog.name.clone();
            keep(&store, catalog).await;
            choose(&store, name);
            change(&store, |catalogs| {
                catalogs.view = catalogs.view.and(Some(View::Catalog))
            });
        }
    });
}

/// Shows that something is loading, and then why it failed. A failure changes no catalogue.
async fn load(
    store: &Store,
    loading: impl Future<Output = Result<Catalog, String>>,
) -> Option<Catalog> {
    change(store, |catalogs| {
        (catalogs.loading, catalogs.problem) = (Some((0, 0)), None)
    });
    let result = loading.await;
    let problem = result.as_ref().err().cloned();
    change(store, |catalogs| {
        (catalogs.loading, catalogs.problem) = (None, problem)
    });
    result.ok()
}

async fn keep(store: &Store, catalog: Catalog) {
    let problem = (!kept::add(&catalog).await).then(|| {
        format!(
            "This browser's storage is full or blocked, so `{}` lasts only until you leave.",
            catalog.name
        )
    });
    change(store, |catalogs| {
        catalogs.put(catalog);
        catalogs.problem = problem;
    });
}

fn client(store: &Store) -> network::GitHub {
    let store = store.clone();
    let on_progress =
        move |progress| change(&store, move |catalogs| catalogs.loading = Some(progress));
    network::GitHub {
        on_progress: on_progress.into(),
    }
}
