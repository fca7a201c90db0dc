use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::text::prose;
use crate::state::{Action, Notice};
use crate::store::{use_app_state, use_store};
use crate::{icon, link_file};

const DONE_SHOWN_MS: u32 = 5000;

#[component]
pub fn Notices() -> Html {
    let state = use_app_state();
    let store = use_store();
    let dismiss = store.on(|_| Action::Dismiss);
    let dismiss_unsaved = store.on(|_| Action::SetUnsaved(None));
    let download = {
        let (state, store) = (state.clone(), store.clone());
        move |_| link_file::download(&state.workspace, &store)
    };
    use_effect_with(state.notice.clone(), |notice| {
        let timer = matches!(notice, Some(Notice::Done(_)))
            .then(|| Timeout::new(DONE_SHOWN_MS, move || store.dispatch(Action::Dismiss)));
        move || drop(timer)
    });

    let unsaved = state.unsaved.as_ref().map(|cause| {
        let offer = html! { <button class="button small primary" onclick={download}>{ "Download" }</button> };
        let problem = format!("Your work is not being saved. {cause}");
        draw(&Notice::Problem(problem), offer, dismiss_unsaved)
    });
    let notice = state.notice.as_ref();
    html! {
        <div class="notices" role="alert">
            { unsaved }
            { notice.map(|notice| draw(notice, Html::default(), dismiss)) }
        </div>
    }
}

fn draw(notice: &Notice, offer: Html, dismiss: Callback<MouseEvent>) -> Html {
    let (class, icon, text) = match notice {
        Notice::Done(text) => ("notice", icon::CHECK, text),
        Notice::Problem(text) => ("notice problem", icon::WARNING, text),
    };
    html! {
        <div {class}>
            { icon::draw(icon) }
            <p>{ prose(text) }</p>
            { offer }
            <button class="button small" aria-label="Dismiss" onclick={dismiss}>
                { icon::draw(icon::CLOSE) }
            </button>
        </div>
    }
}
