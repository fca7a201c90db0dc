//! The catalogues at hand and a dropped tree of checks: how they get into the state, and out of it.

pub mod github;
mod kept;
mod shelf;
mod site;

use std::pin::Pin;
use std::rc::Rc;

use healthpad_ide::Folder;
use healthpad_ide::catalog::Catalog;
use yew::platform::spawn_local;
use yew::prelude::*;

pub use self::kept::last_choice;
pub use self::shelf::{Catalogs, Part, View, release_of};
pub use self::site::*;
use crate::state::{Action, State};
use crate::store::Store;

/// A catalogue's text that is on its way, or why it did not come.
type Text<'a> = Pin<Box<dyn Future<Output = Result<String, String>> + 'a>>;

fn change(store: &Store, change: impl FnOnce(&mut Catalogs) + 'static) {
    store.dispatch(Action::Catalogs(Box::new(change)));
}

/// Once the first verdict is on show, finds the catalogues in storage and on the site, and fetches
/// the scripts of the workspace's release.
#[hook]
pub fn use_catalogs(state: &State, store: &Store) {
    let catalogs = &state.catalogs;
    let wanted = Vec::from_iter(catalogs.name_in(&state.workspace));
    let wanted = if catalogs.is_listed { wanted } else { vec![] };
    use_fetching(catalogs, store, wanted, Part::Scripts);
    let (store, is_asked) = (store.clone(), use_mut_ref(|| false));
    use_effect_with(state.answer.is_some(), move |&has_verdict| {
        if has_verdict && !is_asked.replace(true) {
            spawn_local(async move {
                for catalog in kept::all().await {
                    put_kept(&store, Rc::new(catalog));
                }
                site::list(&store).await;
            });
        }
    });
}

/// Opens the dialog on a view, or closes it.
pub fn show(store: &Store, view: Option<View>) {
    change(store, move |catalogs| catalogs.view = view);
}

/// Takes a release or a catalogue's name, for the open workspace and for new ones.
pub fn choose(store: &Store, choice: impl ToString) {
    let choice = choice.to_string();
    kept::set_last_choice(&choice);
    store.dispatch(Action::ChooseRelease(choice));
}

pub fn remove(store: &Store, name: String) {
    let forgotten = name.clone();
    spawn_local(async move { kept::remove(&forgotten).await });
    github::forget_downloads();
    change(store, move |catalogs| {
        catalogs.loaded.retain(|catalog| catalog.name != name);
        catalogs.scripts.retain(|catalog| catalog.name != name);
        catalogs.kept.retain(|other| *other != name);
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
    let reading = async move {
        let refused =
            |cause: &dyn std::fmt::Display| format!("`{}` was not opened. {cause}", file.name());
        Catalog::check_size(file.size().try_into().unwrap_or(usize::MAX))
            .map_err(|error| refused(&error))?;
        let text = gloo::file::futures::read_as_text(&file).await;
        let text = text.map_err(|error| refused(&error))?;
        Catalog::parse(&text).map_err(|error| refused(&error))?;
        Ok(text)
    };
    add(store, Box::pin(reading));
}

/// Puts a catalogue to use and on show, if its text comes.
fn add(store: &Store, text: Text<'static>) {
    let store = store.clone();
    spawn_local(async move {
        if let Some(catalog) = load(&store, text).await {
            choose(&store, &catalog.name);
            change(&store, |catalogs| {
                catalogs.view = catalogs.view.and(Some(View::Catalog))
            });
        }
    });
}

/// Shows that something is loading, and then why it failed. A failure changes no catalogue.
async fn load(store: &Store, text: Text<'_>) -> Option<Rc<Catalog>> {
    change(store, |catalogs| {
        (catalogs.loading, catalogs.problem) = (Some((0, 0)), None)
    });
    let result = async { keep(store, &text.await?).await }.await;
    let problem = result.as_ref().err().cloned();
    change(store, |catalogs| {
        catalogs.loading = None;
        catalogs.problem = problem.or(catalogs.problem.take());
    });
    result.ok()
}

async fn keep(store: &Store, text: &str) -> Result<Rc<Catalog>, String> {
    let catalog = Rc::new(Catalog::parse(text).map_err(|error| error.to_string())?);
    if !kept::add(&catalog.name, text).await {
        let problem = format!(
            "This browser's storage is full or blocked, so `{}` lasts only until you leave.",
            catalog.name
        );
        change(store, |catalogs| catalogs.problem = Some(problem));
    }
    put_kept(store, catalog.clone());
    Ok(catalog)
}

fn put_kept(store: &Store, catalog: Rc<Catalog>) {
    change(store, |catalogs| {
        catalogs.kept.push(catalog.name.clone());
        catalogs.put(catalog, Part::Whole);
    });
}
