//! Keeps the verdict's height while the user types or goes through the cases, so that nothing under it jumps.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// Where another resource comes on show, and the pointer or the keys may go on to the next.
const BROWSED: &str = ".cases > ul:focus-within, .cases > ul:hover, .rollout:focus-within";
const STEADY_PLACES: &str = ".editor, .cases, .clock, .rollout";

/// The element with this reference gets its height as `--held`, until the user does something else.
#[hook]
pub fn use_steady_height(arrivals: u32) -> NodeRef {
    let results = use_node_ref();
    use_effect_with(results.clone(), |results| {
        let listeners = ["keydown", "click", "resize"].map(|name| {
            let results = results.clone();
            // Before the key has had its effect.
            let options = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&window(), name, options, move |event| {
                let target = event.target().and_then(|it| it.dyn_into::<Element>().ok());
                let place = target.and_then(|it| it.closest(STEADY_PLACES).ok()?);
                hold(&results, place.is_some());
            })
        });
        move || drop(listeners)
    });
    use_effect_with(arrivals, {
        let results = results.clone();
        move |_| {
            let is_browsing = document().query_selector(BROWSED);
            if !matches!(is_browsing, Ok(Some(_))) {
                hold(&results, false);
            }
        }
    });
    results
}

fn hold(results: &NodeRef, is_held: bool) {
    let Some(results) = results.cast::<Element>() else {
        return;
    };
    let height = is_held.then(|| results.get_bounding_client_rect().height());
    let style = height.map(|height| format!("--held:{height}px"));
    if results.get_attribute("style") != style {
        _ = match style {
            Some(style) => results.set_attribute("style", &style),
            None => results.remove_attribute("style"),
        };
    }
}
