//! The catalogues beside the site, each fetched when it is first wanted.

use std::cell::RefCell;
use std::rc::Rc;

use healthpad_ide::catalog::Catalog;
use healthpad_ide::{Folder, Release};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::shelf::Hosted;
use super::{Catalogs, Part, add, change, keep};
use crate::store::{Store, use_app_state, use_store};

thread_local! {
    static UNDER_WAY: RefCell<Vec<String>> = RefCell::default();
}

#[wasm_bindgen(raw_module = "glue/storage/site")]
extern "C" {
    #[wasm_bindgen(catch, js_name = hostedText)]
    async fn hosted_text(file: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = hostedList)]
    async fn hosted_list() -> Result<JsValue, JsValue>;
}

/// The scripts of those of these releases that have any, as they arrive.
#[hook]
pub fn use_release_scripts(wanted: Vec<Release>) -> Vec<(Release, Folder)> {
    let (state, store) = (use_app_state(), use_store());
    let catalogs = &state.catalogs;
    let names = wanted.iter().filter_map(|it| catalogs.name_for(*it));
    use_fetching(catalogs, &store, names.collect(), Part::Scripts);
    let files = |release| {
        let catalog = catalogs.part(catalogs.name_for(release)?, Part::Scripts)?;
        Some((release, catalog.files.clone()))
    };
    wanted.into_iter().filter_map(files).collect()
}

/// Fetches what the state lacks of these catalogues.
#[hook]
pub fn use_fetching(catalogs: &Catalogs, store: &Store, names: Vec<&str>, part: Part) {
    let lacking = |name: &str| Some((name.into(), catalogs.file_to_fetch(name, part)?.into()));
    let lacking: Vec<(String, String)> = names.into_iter().filter_map(lacking).collect();
    let store = store.clone();
    use_effect_with(lacking, move |lacking| {
        for (name, file) in lacking.clone() {
            if !UNDER_WAY.with_borrow(|files| files.contains(&file)) {
                UNDER_WAY.with_borrow_mut(|files| files.push(file.clone()));
                let store = store.clone();
                spawn_local(async move { drop(fetch(&store, name, file, part).await) });
            }
        }
    });
}

/// A catalogue with its fixtures. None if they do not load.
pub async fn whole(store: &Store, catalogs: &Catalogs, name: &str) -> Option<Rc<Catalog>> {
    match catalogs.lacking_file(name, Part::Whole) {
        Some(file) => fetch(store, name.into(), file.into(), Part::Whole).await,
        None => catalogs.named(name).cloned(),
    }
}

/// Forgets which files failed, so that those still wanted are fetched again.
pub fn retry(store: &Store) {
    change(store, |catalogs| catalogs.failed.clear());
}

pub fn open_offered(store: &Store, file: String) {
    let owned = store.clone();
    add(store, Box::pin(async move { offered(&owned, file).await }));
}

/// Reads the index. Of one that names no releases, the first file is loaded unasked.
pub(super) async fn list(store: &Store) {
    let list = hosted_list().await.map(Array::unchecked_from_js);
    let mut problem = list
        .is_err()
        .then(|| "This site's `catalogs/index.json` cannot be read.".to_owned());
    let list = list.unwrap_or_default();
    let (mut hosted, mut files) = (Vec::new(), Vec::new());
    for at in (0..list.length()).step_by(3) {
        let text = |part| list.get(at + part).as_string().unwrap_or_default();
        let (name, file, scripts) = (text(0), text(1), text(2));
        match name.is_empty() {
            true => files.push(file),
            false => hosted.push(Hosted {
                name,
                file,
                scripts,
            }),
        }
    }
    let first = files.first().filter(|_| hosted.is_empty()).cloned();
    change(store, |catalogs| {
        (catalogs.hosted, catalogs.offered) = (hosted, files)
    });
    if let Some(file) = first {
        match offered(store, file).await {
            Ok(text) => problem = keep(store, &text).await.err(),
            Err(cause) => problem = Some(cause),
        }
    }
    change(store, |catalogs| {
        catalogs.problem = problem.or(catalogs.problem.take());
        catalogs.is_listed = true;
    });
}

async fn fetch(store: &Store, name: String, file: String, part: Part) -> Option<Rc<Catalog>> {
    let loaded = load(&file).await;
    let loaded = loaded.and_then(|(catalog, _)| match catalog.name == name {
        true => Ok(Rc::new(catalog)),
        false => Err(format!("This site's `{file}` is not of {name}.")),
    });
    UNDER_WAY.with_borrow_mut(|files| files.retain(|other| *other != file));
    let catalog = loaded.clone().ok();
    change(store, move |catalogs| match loaded {
        // One that the user has dropped in the meantime stays.
        Ok(_) if catalogs.part(&name, part).is_some() => {}
        Ok(catalog) => catalogs.put(catalog, part),
        Err(cause) => catalogs.failed.push((file, cause)),
    });
    catalog
}

async fn offered(store: &Store, file: String) -> Result<String, String> {
    let (_, text) = load(&file).await?;
    change(store, move |catalogs| {
        catalogs.offered.retain(|other| *other != file)
    });
    Ok(text)
}

async fn load(file: &str) -> Result<(Catalog, String), String> {
    let refused = |cause: String| format!("This site's `{file}` was not loaded. {cause}");
    let string = |value: JsValue| value.as_string().unwrap_or_default();
    let text = hosted_text(file).await.map(string);
    let text = text.map_err(string).map_err(refused)?;
    let catalog = Catalog::parse(&text).map_err(|error| refused(error.to_string()))?;
    Ok((catalog, text))
}
