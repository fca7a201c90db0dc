//! The Export menu: the check as a zip, and the script in each form that Argo CD takes.

use healthpad_ide::config::Target;
use jobs::config::ExportCheck;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::later::later;
use crate::panes::folder::use_zip_export;
use crate::panes::menu::Menu;
use crate::panes::text::prose;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, Notice};
use crate::store::{Store, use_app_state, use_store};
use crate::{icon, transfer};

const MENU: &str = "export-menu";
const EXPORT: &str = "M12 15V4M7.5 8l4.5-4.5L16.5 8M5 13v7h14v-7";

#[component]
pub fn ExportMenu() -> Html {
    html! {
        <>
            <button class="button" popovertarget={MENU}>
                { icon::draw(EXPORT) }<span class="wide-only">{ "Export" }</span>
            </button>
            <Menu id={MENU} label="Export">{ later(|| html! { <Forms /> }) }</Menu>
        </>
    }
}

#[component]
fn Forms() -> Html {
    let (state, store, zip) = (use_app_state(), use_store(), use_zip_export(MENU));
    let has_lookup = state.workspace.system().features.lookup;
    let latest = use_job(has_lookup.then(|| ExportCheck(state.question())));
    html! { <>{ zip }if has_lookup { { entries(&latest, &store) } }</> }
}

fn entries(latest: &Latest<ExportCheck>, store: &Store) -> Html {
    let (key, forms) = match latest.current() {
        Some(Ok(answer)) => answer,
        Some(Err(cause)) => return html! { <p>{ prose(cause) }</p> },
        None => return html! { <p>{ latest.failure().unwrap_or("Working…") }</p> },
    };
    let form = |(target, text): &(Target, String)| {
        let (label, file) = match target {
            Target::ConfigMap => ("argocd-cm entry", "argocd-cm.yaml"),
            Target::Helm => ("Helm values", "values.yaml"),
            Target::Kustomize => ("Kustomize patch", "kustomization.yaml"),
            Target::Operator => ("operator resource", "argocd.yaml"),
        };
        let (text, store) = (text.clone(), store.clone());
        html! {
            <button class="button" popovertarget={MENU} onclick={move |_| copy(text.clone(), file, "", &store)}>
                { icon::draw(icon::COPY) }{ format!("Copy as {label}") }
            </button>
        }
    };
    html! {
        <>
            <p>{ "The script as the check for " }<code>{ key }</code>{ ", with " }<code>{ "useOpenLibs" }</code>{ " if it needs that." }</p>
            <div class="commands">{ for forms.iter().map(form) }</div>
        </>
    }
}

/// Downloads the text as `file` if the browser keeps the clipboard closed. A `remark` follows the notice.
pub fn copy(text: String, file: &str, remark: &str, store: &Store) {
    let (file, remark, store) = (file.to_owned(), remark.to_owned(), store.clone());
    spawn_local(async move {
        let done = if transfer::copy(&text).await {
            format!("Copied, for {file}.")
        } else {
            transfer::download(&file, text.as_bytes());
            format!("The browser keeps the clipboard closed, so it is downloaded as {file}.")
        };
        store.dispatch(Action::Notify(match remark.is_empty() {
            true => Notice::Done(done),
            false => Notice::Problem(done + &remark),
        }));
    });
}
