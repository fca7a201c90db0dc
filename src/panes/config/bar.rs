//! The bar above the editors while a configuration is open: its checks, and saving one back.

use healthpad_ide::paste::{self, Change};
use healthpad_ide::{ConfigCheck, Question, Workspace};
use jobs::config::SaveCheck;
use web_sys::HtmlSelectElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::use_overview;
use crate::state::{Action, Notice};
use crate::store::{Store, use_app_state, use_store};
use crate::{icon, scheduler, transfer};

const LEFT_OUT: &str = " The script on show is not in it until you choose Save to file.";

#[component]
pub fn ConfigBar() -> Html {
    let state = use_app_state();
    let has_lookup = state.workspace.system().features.lookup;
    html! { if has_lookup && state.workspace.config_file().is_some() { <Bar key={state.opened} /> } }
}

#[component]
fn Bar() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let workspace = &state.workspace;
    let checks = latest.answer().map_or(&[][..], |overview| &overview.checks);
    let position = checks
        .iter()
        .position(|check| Some(&check.key) == workspace.settings.entry.as_ref());
    let has_unsaved_actions = crate::panes::actions::use_unsaved_actions();
    let has_unsaved_script = workspace.has_script()
        && latest.answer().is_some()
        && position.is_none_or(|position| !workspace.shows(&checks[position]));
    let is_unsaved = has_unsaved_actions || has_unsaved_script;

    // Only Save to file adds a script to the file, or puts it in the place of another check.
    let (is_edited, is_left_out) = (
        has_unsaved_script && position.is_some(),
        has_unsaved_script && position.is_none(),
    );
    let edits = match is_edited {
        true => Some(Saving::Everything),
        false => has_unsaved_actions.then_some(Saving::Actions),
    };

    let save = {
        let (question, store) = (state.question(), store.clone());
        move |_| after_saving(&question, Some(Saving::Everything), &store, |_, _| ())
    };
    let hand_over = |way: fn(&Workspace, &str, &Store)| {
        let (question, store) = (state.question(), store.clone());
        let remark = if is_left_out { LEFT_OUT } else { "" };
        move |_| {
            after_saving(&question, edits, &store, move |workspace, store| {
                way(workspace, remark, store)
            })
        }
    };
    let onchange = {
        let (question, store, checks) = (state.question(), store.clone(), checks.to_vec());
        move |event: Event| {
            let chooser: HtmlSelectElement = event.target_unchecked_into();
            let chosen = chooser.value();
            // It names the check on show, until the other one has taken that place.
            chooser.set_value(position.map_or("", |position| &checks[position].key));
            if let Some(check) = checks.iter().find(|check| check.key == chosen) {
                switch_to(check.clone(), &question, is_edited, &store);
            }
        }
    };
    let own_key = state.shown().and_then(|shown| shown.script_key.as_deref());
    let form = latest.answer().and_then(|overview| overview.form);
    html! {
        <section class="config-bar" aria-label="Open configuration">
            <p class="config-name">
                { icon::draw(icon::FILE) }
                <strong>{ workspace.config_name() }</strong>
                if let Some(form) = form { <span class="muted wide-only">{ form.label() }</span> }
            </p>
            <label class="chooser">
                <span class="muted">{ "Check" }</span>
                // Keyed, because a browser ignores `selected` on options that the user has chosen among.
                <select class="field" key={format!("{position:?}")} {onchange}>
                    if position.is_none() {
                        <option selected=true value="">
                            { match own_key {
                                Some(key) => format!("{key} (your script)"),
                                None if workspace.has_script() => "Your script".into(),
                                None => "None".into(),
                            } }
                        </option>
                    }
                    for (index, check) in checks.iter().enumerate() {
                        <option value={check.key.clone()} selected={position == Some(index)}>{ &check.key }</option>
                    }
                </select>
                <span class="muted wide-only">{ format!("{} in the file", checks.len()) }</span>
            </label>
            <div class="tools">
                <button class={classes!("button", "small", is_unsaved.then_some("primary"))} disabled={!is_unsaved} onclick={save}>
                    { "Save to file" }
                </button>
                <button class="button small" title="Copy the whole file" onclick={hand_over(copy)}>
                    { "Copy file" }
                </button>
                <button class="button small" title="Download the whole file" onclick={hand_over(download)}>
                    { "Download file" }
                </button>
                <button class="button small" aria-label="Close the configuration" title="Close the configuration" onclick={close(&store)}>
                    { "Close" }
                </button>
            </div>
        </section>
    }
}

/// Opens another check. Edits to the present one are first saved into the file.
pub(super) fn switch_to(check: ConfigCheck, question: &Question, is_unsaved: bool, store: &Store) {
    let workspace = &question.workspace;
    let is_own_script = workspace.settings.entry.is_none() && workspace.has_script();
    const REPLACE: &str = "Your script is not saved in this file. Replace it with this check?";
    if is_own_script && !gloo::dialogs::confirm(REPLACE) {
        return;
    }
    after_saving(
        question,
        (is_unsaved && !is_own_script).then_some(Saving::Everything),
        store,
        move |_, store| {
            store.dispatch(Action::change(move |workspace| {
                workspace.open_check(&check)
            }));
        },
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Saving {
    Everything,
    /// Without the script on show.
    Actions,
}

/// Goes on with the workspace as it is once the edits are in the file, unless that fails.
fn after_saving(
    question: &Question,
    saving: Option<Saving>,
    store: &Store,
    next: impl FnOnce(&Workspace, &Store) + 'static,
) {
    let Some(saving) = saving else {
        return next(&question.workspace, store);
    };
    let (before, store) = (question.workspace.clone(), store.clone());
    let mut job = SaveCheck(question.clone());
    if saving == Saving::Actions {
        job.0.workspace.files.remove(Workspace::SCRIPT);
    }
    spawn_local(async move {
        let (text, saved) = match scheduler::call(job).await.flatten() {
            Ok(saved) => saved,
            Err(cause) => return store.report_problem(format!("Nothing was saved. {cause}")),
        };
        let name = before.config_name().unwrap_or_default();
        store.dispatch(Action::Notify(match &saved.notice {
            Some(notice) => Notice::Problem(notice.clone()),
            None => Notice::Done(format!(
                "Saved {} into {name}. Copy or download the file to keep it.",
                saved.key
            )),
        }));
        let mut after = before.clone();
        match saving {
            Saving::Everything => after = after.with_saved(&text, &saved.key, saved.open_libs),
            Saving::Actions => after.set_config(&text),
        }
        let change = Change {
            name: "save",
            before,
            after: after.clone(),
        };
        // After the notice, since a refusal takes its place.
        store.dispatch(Action::Paste(paste::Event::Worked(change)));
        next(&after, &store);
    });
}

fn copy(workspace: &Workspace, remark: &str, store: &Store) {
    let text = workspace.text(workspace.config_file().unwrap_or_default());
    super::export::copy(
        text.into(),
        workspace.config_name().unwrap_or_default(),
        remark,
        store,
    );
}

fn download(workspace: &Workspace, remark: &str, store: &Store) {
    let file = workspace.config_file().unwrap_or_default();
    transfer::download(
        workspace.config_name().unwrap_or_default(),
        workspace.file(file),
    );
    if !remark.is_empty() {
        store.report_problem(format!("Downloaded.{remark}"));
    }
}

fn close(store: &Store) -> impl Fn(MouseEvent) + use<> {
    let store = store.clone();
    move |_| {
        if gloo::dialogs::confirm(
            "Close the configuration? Undo brings it back only until this page is reloaded.",
        ) {
            store.dispatch(Action::change(Workspace::close_config));
        }
    }
}
