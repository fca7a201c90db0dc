//! From a check in a list to a workspace of the user's own.

use std::rc::Rc;

use healthpad_ide::Workspace;
use healthpad_ide::catalog::Catalog;
use jobs::catalog::OpenCheck;
use yew::prelude::*;

use crate::catalogs::{self, View, github, release_of};
use crate::scheduler;
use crate::state::State;
use crate::storage::Opened;
use crate::store::Store;

/// Opens a copy of a check on a click. With `own`, that workspace's resource joins the fixtures.
pub fn opener(
    store: &Store,
    catalog: &Rc<Catalog>,
    check: &str,
    own: Option<Workspace>,
) -> Callback<MouseEvent> {
    let (store, catalog, check) = (store.clone(), catalog.clone(), check.to_owned());
    Callback::from(move |_| {
        yew::platform::spawn_local(open(
            store.clone(),
            catalog.clone(),
            check.clone(),
            own.clone(),
        ));
    })
}

/// The same for the bundled check that judged the resource on show, if the catalogue in use has it.
pub fn forker(state: &State, store: &Store) -> Option<Callback<MouseEvent>> {
    let check = state.provenance()?.route.winner()?.key.clone();
    let scripts = state.catalogs.bundled.clone()?;
    scripts.files.below(&check).next()?;
    let (catalogs, own, store) = (
        state.catalogs.clone(),
        state.workspace.clone(),
        store.clone(),
    );
    Some(Callback::from(move |_| {
        let (catalogs, own, store) = (catalogs.clone(), own.clone(), store.clone());
        let (name, check) = (scripts.name.clone(), check.clone());
        yew::platform::spawn_local(async move {
            match catalogs::whole(&store, &catalogs, &name).await {
                Some(catalog) => open(store, catalog, check, Some(own)).await,
                None => catalogs::show(&store, Some(View::Catalog)),
            }
        });
    }))
}

async fn open(store: Store, catalog: Rc<Catalog>, check: String, own: Option<Workspace>) {
    let Some(files) = github::complete(&store, &catalog, &check).await else {
        // The dialog says why. It may be closed, if the click was above the script.
        return catalogs::show(&store, Some(View::Catalog));
    };
    let files = files.only(|path| path.starts_with(&check));
    let opened = scheduler::call(OpenCheck { files, check }).await;
    catalogs::show(&store, None);
    match opened {
        Ok(mut workspace) => {
            own.iter().for_each(|own| workspace.adopt_resource(own));
            let rules = own.as_ref().and_then(|own| own.settings.argocd.clone());
            let release = release_of(&catalog.name).map(|it| it.to_string());
            workspace.settings.argocd = release.or(rules);
            let mut opened = Opened::fresh(workspace);
            opened.edited = own.is_some();
            store.open(opened);
        }
        Err(cause) => store.report_problem(format!("The check was not opened: {cause}.")),
    }
}
