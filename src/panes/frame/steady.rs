//! Keeps the verdict's height while the user types or goes through the cases, so that nothing under it jumps.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const STEADY_PLACES: &str = ".editor, .cases, .clock, .rollout";

/// The element with this reference gets its height as `--held`, until the user does something else.
#[hook]
pub fn use_steady_height(arrivals: u32) -> NodeRef {
    let results = use_node_ref();
    use_effect_with(results.clone(), |results| {
        let listeners = ["keydown", "click", "resize"].map(|name| {
            let results = results.clone();
            EventListener::new(&window(), name, move |event| {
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
            let is_browsing = gloo::utils::document().query_selector(".cases:hover, .cases :focus");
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
