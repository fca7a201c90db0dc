//! The line between two panes, which the pointer or the keyboard moves.

use gloo::events::EventListener;
use gloo::utils::window;
use web_sys::Element;
use yew::prelude::*;

use crate::layout::Layout;
use crate::state::Action;
use crate::storage::write_layout;
use crate::store::{use_app_state, use_store};

/// In percent.
const STEP: f64 = 3.0;

/// Named after what comes before the line.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Script,
    Editors,
    Upper,
}

impl Split {
    fn share(self, layout: &mut Layout) -> &mut f64 {
        match self {
            Split::Script => &mut layout.script,
            Split::Editors => &mut layout.editors,
            Split::Upper => &mut layout.upper,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Split::Script => "Resize the first editor",
            Split::Editors => "Resize both editors",
            Split::Upper => "Resize the open tab",
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub split: Split,
}

#[component]
pub fn Splitter(&Props { split }: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let line = use_node_ref();
    let is_level = use_is_level(&line) || split == Split::Upper;
    let now = *split.share(&mut { state.layout });
    let usual = *split.share(&mut Layout::default());

    let move_to = Callback::from({
        let state = state.clone();
        move |share: f64| {
            let mut layout = state.layout;
            *split.share(&mut layout) = (share * 10.0).round() / 10.0;
            let layout = layout.bounded();
            store.dispatch(Action::Arrange(layout));
            layout
        }
    });
    let onpointerdown = |event: PointerEvent| {
        if event.button() == 0 {
            // Or dragging would select text.
            event.prevent_default();
            _ = (event.target_unchecked_into::<Element>()).set_pointer_capture(event.pointer_id());
        }
    };
    let onpointermove = {
        let move_to = move_to.clone();
        move |event: PointerEvent| {
            let line: Element = event.target_unchecked_into();
            if line.has_pointer_capture(event.pointer_id()) {
                let point = (event.client_x().into(), event.client_y().into());
                move_to.emit(share_at(point, &line, is_level));
            }
        }
    };
    let onkeydown = {
        let move_to = move_to.clone();
        move |event: KeyboardEvent| {
            // From where it stands, since a pane's least size may hold it off its share.
            let line: Element = event.target_unchecked_into();
            let place = line.get_bounding_client_rect();
            let at = share_at((place.left(), place.top()), &line, is_level);
            let share = match event.key().as_str() {
                _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
                "ArrowLeft" | "ArrowUp" => at - STEP,
                "ArrowRight" | "ArrowDown" => at + STEP,
                "Home" => Layout::LEAST_SHARE,
                "End" => Layout::MOST_SHARE,
                "Enter" => usual,
                _ => return,
            };
            event.prevent_default();
            write_layout(&move_to.emit(share));
        }
    };
    html! {
        <div
            class="splitter"
            ref={line}
            role="separator"
            tabindex="0"
            title="Drag to resize. Double-click to reset."
            aria-label={split.label()}
            aria-orientation={if is_level { "horizontal" } else { "vertical" }}
            aria-valuemin={Layout::LEAST_SHARE.to_string()}
            aria-valuemax={Layout::MOST_SHARE.to_string()}
            aria-valuenow={now.round().to_string()}
            {onpointerdown}
            {onpointermove}
            {onkeydown}
            onpointerup={move |_| write_layout(&state.layout)}
            ondblclick={move |_| write_layout(&move_to.emit(usual))}
        />
    }
}

/// How far a point is through the room that the line divides, in percent.
fn share_at((x, y): (f64, f64), line: &Element, is_level: bool) -> f64 {
    let room = line.parent_element().expect("a splitter is in the frame");
    let room = room.get_bounding_client_rect();
    match is_level {
        true => (y - room.top()) / room.height() * 100.0,
        false => (x - room.left()) / room.width() * 100.0,
    }
}

/// The style sheet decides which way a line runs, by the size of the screen.
#[hook]
fn use_is_level(line: &NodeRef) -> bool {
    let is_level = use_state_eq(|| false);
    let setter = is_level.setter();
    use_effect_with(line.clone(), |line| {
        let line = line.cast::<Element>();
        let measure = move || {
            let is_wide = |line: &Element| line.client_width() > line.client_height();
            setter.set(line.as_ref().is_some_and(is_wide));
        };
        measure();
        let listener = EventListener::new(&window(), "resize", move |_| measure());
        move || drop(listener)
    });
    *is_level
}
