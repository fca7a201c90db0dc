//! The chosen script: an editor on the workspace's own, or the text of a borrowed one.

use healthpad_ide::actions::{Listing, Menu};
use healthpad_ide::{DISCOVERY_FILE, Question, action_file, is_action_name};
use jobs::actions::SaveActions;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Choice;
use crate::editor::Editor;
use crate::panes::lint::ActionMarks;
use crate::panes::text::shortened;
use crate::state::{Action, Notice};
use crate::store::Store;
use crate::{icon, scheduler};

pub fn view(choice: &Choice, menu: &Menu, question: &Question, store: &Store) -> Html {
    let workspace = &question.workspace;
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
    let is_own_kind = workspace.has_actions() && menu.own_kind.as_ref() == Some(&menu.key);
    let is_borrowed = listings.iter().any(|it| it.borrowed_from.is_some());
    if !is_own_kind || is_borrowed && !workspace.files.contains_key(&file) {
        let can_copy = menu.rival(workspace).is_none();
        let is_named = !matches!(choice, Choice::Action(name) if !is_action_name(name));
        return borrowed(
            &listings,
            Some(file).filter(|_| can_copy && is_named),
            menu,
            store,
        );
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
                if workspace.config_file().is_some() {
                    <button class={classes!("button", "small", menu.is_unsaved.then_some("primary"))} disabled={!menu.is_unsaved}
                        aria-label="Save actions to file" title="Save actions to file" onclick={save(question, store)}>
                        { "Save" }
                    </button>
                }
                if workspace.files.contains_key(&file) {
                    <button class="button small" aria-label={format!("Delete {file}")} onclick={delete}>
                        { "Delete" }
                    </button>
                }
            </header>
            <ActionMarks file={file.clone()} />
            <Editor {file} label="Action script" language="lua" hint="There is no script yet. Type or paste one." />
        </div>
    }
}

fn save(question: &Question, store: &Store) -> impl Fn(MouseEvent) + use<> {
    let (question, store) = (question.clone(), store.clone());
    move |_| {
        let (before, store) = (question.workspace.clone(), store.clone());
        let job = SaveActions(question.clone());
        spawn_local(async move {
            let (text, kind) = match scheduler::call(job).await.flatten() {
                Ok(saved) => saved,
                Err(cause) => return store.report_problem(cause),
            };
            let name = before.config_name().unwrap_or_default();
            let saved = format!(
                "Saved the actions of {kind} into {name}. Copy or download the file to keep it."
            );
            store.clone().dispatch(Action::change(move |workspace| {
                let notice = if workspace.has_config_of(&before) {
                    workspace.set_config(&text);
                    workspace.settings.actions_for = Some(kind);
                    workspace.settings.saves_actions = true;
                    Notice::Done(saved)
                } else {
                    Notice::Problem("Not saved: the file has changed meanwhile.".into())
                };
                // The state cannot take an action while it is changing.
                spawn_local(async move { store.dispatch(Action::Notify(notice)) });
            }));
        });
    }
}

/// `file` is where a copy goes, if there can be one.
fn borrowed(listings: &[&Listing], file: Option<String>, menu: &Menu, store: &Store) -> Html {
    let lenders: Vec<_> = listings
        .iter()
        .filter_map(|listing| listing.borrowed_from.as_deref())
        .collect();
    let sources: Vec<_> = listings
        .iter()
        .map(|listing| listing.source.as_str())
        .collect();
    let (menu, source) = (menu.clone(), sources.first().map(|it| it.to_string()));
    let copy = file.map(|file| {
        store.on(move |_| {
            let (menu, file, source) = (menu.clone(), file.clone(), source.clone());
            Action::change(move |workspace| {
                menu.copy_into(workspace);
                source
                    .iter()
                    .for_each(|source| workspace.set_file(&file, source));
            })
        })
    });
    html! {
        <div class="action-script">
            <header>
                <span class="caption">
                    if lenders.is_empty() { { "No script" } } else { { "From " }{ lenders.join(" and ") } }
                </span>
                if let Some(onclick) = copy {
                    <button class="button small" {onclick}>{ icon::draw(icon::PENCIL) }{ "Edit a copy" }</button>
                }
            </header>
            <pre tabindex="0">{ shortened(&sources.join("\n")) }</pre>
        </div>
    }
}
