//! From a check in a list to a workspace of the user's own.

use std::rc::Rc;

use healthpad_ide::Workspace;
use healthpad_ide::catalog::Catalog;
use jobs::catalog::OpenCheck;
use yew::prelude::*;

use crate::catalogs::{self, View};
use crate::scheduler;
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

async fn open(store: Store, catalog: Rc<Catalog>, check: String, own: Option<Workspace>) {
    let Some(files) = catalogs::complete(&store, &catalog, &check).await else {
        // The dialog says why. It may be closed, if the click was on the offer under the verdict.
        return catalogs::show(&store, Some(View::Catalog));
    };
    let files = files.only(|path| path.starts_with(&check));
    let opened = scheduler::call(OpenCheck { files, check }).await;
    catalogs::show(&store, None);
    match opened {
        Ok(mut workspace) => {
            own.iter().for_each(|own| workspace.adopt_resource(own));
            let mut opened = Opened::fresh(workspace);
            opened.edited = own.is_some();
            store.open(opened);
        }
        Err(cause) => store.report_problem(format!("The check was not opened: {cause}.")),
    }
}
