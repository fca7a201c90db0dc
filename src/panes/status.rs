//! A status with its icon, within a line of text.

use healthpad_ide::table::Health;
use healthpad_ide::{Conclusion, Outcome, Stance, Status};
use yew::prelude::*;

use super::text::shortened;
use crate::icon;

/// A status in any system's words, with the icon of what it means.
pub fn word(meaning: Status, word: &str) -> Html {
    let word = if word.is_empty() {
        "Empty status"
    } else {
        word
    };
    badge(meaning, icon::of_status(meaning), word)
}

pub fn of_outcome(outcome: &Outcome) -> Html {
    let status = outcome.status().unwrap_or(Status::Unknown);
    word(status, status.as_str())
}

pub fn of_health(health: Health, label: &str) -> Html {
    match health {
        Health::Is(status) => word(status, label),
        Health::Unreadable => badge(Status::Degraded, icon::WARNING, label),
        Health::None | Health::NotConsulted => word(Status::Empty, label),
    }
}

/// With its message.
pub fn of_conclusion(conclusion: &Conclusion) -> Html {
    let name = match conclusion.stance {
        Stance::Crash => "Error",
        _ => &conclusion.status,
    };
    html! {
        <span class="conclusion">
            { word(conclusion.meaning(), name) }{ " " }
            <span class="muted">{ shortened(&conclusion.message) }</span>
        </span>
    }
}

pub fn badge(colour: Status, icon: &'static str, text: &str) -> Html {
    html! { <span class="badge" data-status={colour.as_str()}>{ icon::draw(icon) }{ shortened(text) }</span> }
}
