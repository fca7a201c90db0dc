//! What holds an application up, above the table of resources.

use healthpad_ide::Workspace;
use healthpad_ide::incident::{APPLICATION, Brief, Line};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::status;
use super::text::prose;
use crate::examples::EXAMPLES;
use crate::state::{Action, Notice};
use crate::store::Store;
use crate::{icon, transfer};

pub fn brief(brief: &Brief, store: &Store) -> Html {
    html! {
        <div class="brief" data-testid="brief">
            <p class="caption">{ &brief.title }</p>
            <p class="headline">{ &brief.headline }</p>
            { for brief.lines.iter().map(|it| line(it, store)) }
            if brief.offers_example {
                <button class="button small primary" onclick={offer(store.clone())}>
                    { "Try our check for child Applications" }
                </button>
            }
        </div>
    }
}

fn line(line: &Line, store: &Store) -> Html {
    let (command, store) = (line.command.clone(), store.clone());
    let onclick = move |_| copy(command.clone(), store.clone());
    html! {
        <div class={classes!((!line.subject.is_empty()).then_some("holder"))}>
            <p>
                { for line.health.map(|health| status::of_health(health, health.label())) }
                { " " }<b>{ &line.subject }</b>{ " " }
                <span class="muted">{ prose(&line.text) }</span>{ " " }
                <span class="quoted">{ &line.message }</span>
            </p>
            if !line.command.is_empty() {
                <p class="shell">
                    <code>{ &line.command }</code>
                    <button class="button small" {onclick}>{ icon::draw(icon::COPY) }{ "Copy" }</button>
                </p>
            }
        </div>
    }
}

fn copy(command: String, store: Store) {
    spawn_local(async move {
        store.dispatch(Action::Notify(match transfer::copy(&command).await {
            true => Notice::Done("Copied.".into()),
            false => Notice::Problem(
                "The browser keeps the clipboard closed. Select the command to copy it.".into(),
            ),
        }));
    });
}

fn offer(store: Store) -> impl Fn(MouseEvent) {
    const DONE: &str = "It is now the script. Export copies it for argocd-cm.";
    move |_| {
        store.dispatch(Action::change(take_example));
        store.dispatch(Action::Notify(Notice::Done(DONE.into())));
    }
}

fn take_example(workspace: &mut Workspace) {
    let examples = EXAMPLES.0.iter().filter(|it| it.kind == "Application");
    for (name, text) in examples.flat_map(|example| example.files) {
        if *name == Workspace::SCRIPT {
            workspace.set_file(name, text);
        }
    }
    workspace.settings.entry = Some(APPLICATION.into());
}
