//! What an empty page says: the four things that a user can bring, each with a sample.

use healthpad_ide::Workspace;
use healthpad_ide::paste::Event;
use yew::prelude::*;

use super::text::prose;
use crate::examples::{EXAMPLES, file_of, opening_workspace};
use crate::state::Action;
use crate::storage::Opened;
use crate::store::{Store, use_app_state, use_store};

const DEPLOYMENT: &str =
    include_str!("../../examples/kstatus/Deployment/testdata/rolling-out.yaml");
const ROLLOUT: &str = include_str!("../../examples/rollout.yaml");
/// A script that the rollout finds fault with.
const HASTY: &str = include_str!("../../examples/bugs/2-normal-start/bug.lua.txt");

struct Way {
    noun: &'static str,
    source: &'static str,
    gives: &'static str,
    open_sample: fn(&Store),
}

const WAYS: [Way; 4] = [
    Way {
        noun: "resource",
        source: "kubectl get … -o yaml",
        gives: "See what Argo CD says of it. If it has no check, Draft writes one.",
        open_sample: |store| open(store, "", DEPLOYMENT),
    },
    Way {
        noun: "script",
        source: "health.lua",
        gives: "Run it on a resource, and find the states in which it goes wrong.",
        open_sample: |store| store.open(Opened::fresh(opening_workspace())),
    },
    Way {
        noun: "configuration",
        source: "argocd-cm, or Helm values",
        gives: "See which of its checks judges a resource, and edit that one.",
        open_sample: open_configuration,
    },
    Way {
        noun: "recording",
        source: "kubectl get … -w -o yaml",
        gives: "Replay a rollout, and see where a sync would fail or go on too soon.",
        open_sample: |store| open(store, HASTY, ROLLOUT),
    },
];

/// Whether the page has nothing to judge, and is on the system that has all four ways in.
fn is_empty(workspace: &Workspace) -> bool {
    let has_lookup = workspace.system().features.lookup;
    has_lookup && !workspace.files.keys().any(|file| workspace.has_text(file))
}

#[component]
pub fn WaysIn() -> Html {
    let (state, store) = (use_app_state(), use_store());
    html! {
        if is_empty(&state.workspace) {
            <section class="ways-in" aria-label="Ways to start">
                <h2>{ "Paste or drop what you have" }</h2>
                <ul>for way in &WAYS { { card(way, store.clone()) } }</ul>
            </section>
        }
    }
}

fn card(way: &'static Way, store: Store) -> Html {
    html! {
        <li>
            <h3>{ format!("A {}", way.noun) }</h3>
            <code class="muted">{ way.source }</code>
            <p>{ prose(way.gives) }</p>
            <button class="link" aria-label={format!("Try a sample {}", way.noun)} onclick={move |_| (way.open_sample)(&store)}>
                { "Try a sample" }
            </button>
        </li>
    }
}

fn open(store: &Store, script: &str, resource: &str) {
    let mut workspace = Workspace::default();
    if !script.is_empty() {
        workspace.set_file(Workspace::SCRIPT, script);
    }
    workspace.add_case("resource", resource);
    store.open(Opened::fresh(workspace));
}

fn open_configuration(store: &Store) {
    let example = &EXAMPLES.0[0];
    let script = file_of(example, Workspace::SCRIPT).replace('\n', "\n    ");
    open(store, "", file_of(example, example.cases[0].0));
    store.dispatch(Action::Paste(Event::Pasted(format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n  \
         resource.customizations.health.{}_{}: |\n    {}\n",
        example.group,
        example.kind,
        script.trim_end(),
    ))));
}
