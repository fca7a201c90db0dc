//! The Translate tab: the script as the check of a system that runs CEL.

use healthpad_ide::outcomes::{Refusal, Translation, targets};
use healthpad_ide::{SystemInfo, Workspace};
use jobs::outcomes::Translate;
use yew::prelude::*;

use super::config::export::copy;
use super::findings::LineLink;
use super::outcomes::{UNREADABLE, question, searching};
use super::text::prose;
use crate::scheduler::use_job;
use crate::state::Action;
use crate::store::{Store, use_app_state, use_store};

#[component]
pub fn Translator() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let target = use_state_eq(|| targets().next().expect("there are targets"));
    let latest = use_job(Some(Translate(question(&state), target.id.into())));
    let choice = |system: &'static SystemInfo| {
        let (is_chosen, target) = (system == *target, target.setter());
        html! {
            <button class="button small" aria-pressed={is_chosen.to_string()} onclick={move |_| target.set(system)}>
                { system.name }
            </button>
        }
    };
    // An earlier answer may be wrong of the script as it is now.
    let (actions, content) = match latest.current() {
        Some(Some(Ok(translation))) => (
            actions(&translation.text, *target, &store),
            shown(translation),
        ),
        Some(Some(Err(Refusal { line, why }))) => {
            let why = prose(&format!("Not translated: {why}. "));
            (
                Html::default(),
                html! { <p role="status">{ why }<LineLink line={*line} /></p> },
            )
        }
        Some(None) => (Html::default(), prose(UNREADABLE)),
        None => (
            Html::default(),
            prose(latest.failure().unwrap_or(&searching(latest.progress()))),
        ),
    };
    html! {
        <div class="translation">
            <div class="compare-bar">
                <div role="group" aria-label="Translate for">{ for targets().map(choice) }</div>
                { actions }
            </div>
            { content }
        </div>
    }
}

fn actions(text: &str, system: &'static SystemInfo, store: &Store) -> Html {
    let file = system.check_file().unwrap_or_default();
    let (copied, kept, copier) = (text.to_owned(), text.to_owned(), store.clone());
    let open = store.on(move |_| {
        let text = kept.clone();
        Action::change(move |workspace: &mut Workspace| {
            workspace.set_file(file, text);
            workspace.show_system(system);
        })
    });
    html! {
        <>
            <button class="link" onclick={move |_| copy(copied.clone(), file, "", &copier)}>{ "Copy" }</button>
            <button class="link" onclick={open}>{ format!("Open as {file}") }</button>
        </>
    }
}

fn shown(
    Translation {
        text,
        differences,
        notes,
    }: &Translation,
) -> Html {
    html! {
        <>
            <pre data-testid="translation">{ text }</pre>
            <ul>for (_, sentence) in differences { <li>{ prose(sentence) }</li> }</ul>
            <p class="muted">{ prose(&notes.join(" ")) }</p>
        </>
    }
}
