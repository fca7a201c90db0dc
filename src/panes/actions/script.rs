//! The chosen script: an editor on the workspace's own, or the text of a borrowed one.

use healthpad_ide::actions::{Listing, Menu};
use healthpad_ide::{DISCOVERY_FILE, Workspace, action_file, is_action_name};
use yew::prelude::*;

use super::Choice;
use crate::editor::Editor;
use crate::icon;
use crate::panes::lint::ActionMarks;
use crate::panes::text::shortened;
use crate::state::Action;
use crate::store::Store;

pub fn view(choice: &Choice, menu: &Menu, workspace: &Workspace, store: &Store) -> Html {
    let (file, listings): (_, Vec<_>) = match choice {
        Choice::Discovery => (DISCOVERY_FILE.to_owned(), menu.discovery.iter().collect()),
        Choice::Action(name) => {
            let entry = menu.entries.iter().find(|entry| entry.action.name == *name);
            (
                action_file(name),
                entry.iter().flat_map(|entry| &entry.script).collect(),
            )
        }
    };
    if !workspace.has_actions() {
        return borrowed(&listings, menu, store);
    }
    let is_odd = matches!(choice, Choice::Action(name) if !is_action_name(name));
    if is_odd && !workspace.files.contains_key(&file) {
        return html! {
            <div class="action-script">
                <header class="caption">{ "No folder can have this action's name." }</header>
            </div>
        };
    }
    let delete = {
        let (file, store) = (file.clone(), store.clone());
        move |_| {
            let file = file.clone();
            if gloo::dialogs::confirm(&format!("Delete {file}?")) {
                store.dispatch(Action::change(move |workspace| {
                    _ = workspace.files.remove(&file)
                }));
            }
        }
    };
    html! {
        <div class="action-script">
            <header>
                <span class="caption">{ &file }</span>
                if workspace.files.contains_key(&file) {
                    <button class="button small" aria-label={format!("Delete {file}")} onclick={delete}>
                        { icon::draw(icon::TRASH) }
                    </button>
                }
            </header>
            <ActionMarks file={file.clone()} />
            <Editor {file} label="Action script" language="lua" hint="There is no script yet. Type or paste one." />
        </div>
    }
}

fn borrowed(listings: &[&Listing], menu: &Menu, store: &Store) -> Html {
    let lenders: Vec<_> = listings
        .iter()
        .filter_map(|listing| listing.borrowed_from.as_deref())
        .collect();
    let sources: Vec<_> = listings
        .iter()
        .map(|listing| listing.source.as_str())
        .collect();
    let menu = menu.clone();
    let copy = store.on(move |_| {
        let menu = menu.clone();
        Action::change(move |workspace| menu.copy_into(workspace))
    });
    html! {
        <div class="action-script">
            <header>
                <span class="caption">
                    if lenders.is_empty() { { "No script" } } else { { "From " }{ lenders.join(" and ") } }
                </span>
                <button class="button small" onclick={copy}>{ icon::draw(icon::PENCIL) }{ "Edit a copy" }</button>
            </header>
            <pre tabindex="0">{ shortened(&sources.join("\n")) }</pre>
        </div>
    }
}
