//! Keeps the user's work in the browser.

mod layout;
mod record;
mod saver;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use yew::prelude::*;

pub use layout::{read_layout, write_layout};
pub use record::{Record, delete, list, local, name_of_copy, title_of};
pub use saver::{Kept, Opened, Saver};

use crate::state::State;
use crate::store::Store;

/// Saving waits for a pause in typing, so that it never delays a verdict.
const PAUSE_MS: u32 = 400;

/// Saves the workspace soon after each change, and at once when the user leaves.
#[hook]
pub fn use_autosave(state: &State, store: &Store) {
    // Not in an effect. After a long render, Yew lets events in before those, and Back is such an event.
    use_memo(state.revision, |_| {
        let workspace = state.workspace.clone();
        store.saver.note_change(workspace, state.edited);
    });
    use_effect_with(state.revision, {
        let store = store.clone();
        move |_| {
            let timer = Timeout::new(PAUSE_MS, move || {
                store.save();
            });
            move || drop(timer)
        }
    });

    use_effect_with(store.clone(), |store| {
        let (hiding, leaving) = (store.clone(), store.clone());
        // Phones end a hidden tab without unloading it.
        let on_hide = EventListener::new(&document(), "visibilitychange", move |_| {
            hiding.save();
        });
        let options = EventListenerOptions::enable_prevent_default();
        let on_leave =
            EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                if !leaving.save() {
                    event.prevent_default();
                }
            });
        move || drop((on_hide, on_leave))
    });
}
