//! Line icons, each one SVG path on a 24 by 24 grid.

use healthpad_ide::Status;
use yew::prelude::*;

macro_rules! circled {
    ($path:literal) => {
        concat!("M2.5 12a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0", $path)
    };
}

pub const BOOK: &str = "M12 7c-2-2-5-2.5-9-2v13c4-.5 7 0 9 2c2-2 5-2.5 9-2V5c-4-.5-7 0-9 2v13";
pub const CHECK: &str = "M4.5 12.5l5 5l10-11";
pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";
pub const COPY: &str = "M9 9h11v11H9zM5 15H4V4h11v1";
pub const DOWNLOAD: &str = "M12 4v11M7 10.5l5 5l5-5M4 20h16";
pub const FILE: &str = "M6 3h8l5 5v13H6zM14 3v5h5";
pub const FOLDER: &str = "M3 19V5h6l2 3h10v11z";
pub const HISTORY: &str = circled!("M12 7v5l3.5 2");
pub const LAYERS: &str = "M12 3.5l9 4.5l-9 4.5L3 8zM3 12l9 4.5l9-4.5M3 16l9 4.5l9-4.5";
pub const LINK: &str =
    "M9 15l6-6M11 6.5l2-2a4.6 4.6 0 0 1 6.5 6.5l-2 2M13 17.5l-2 2A4.6 4.6 0 0 1 4.5 13l2-2";
pub const LOCK: &str = "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4";
pub const PENCIL: &str = "M4 20l1-5L16.5 3.5l4 4L9 19zM14 6l4 4";
pub const PLUS: &str = "M12 5v14M5 12h14";
pub const TRASH: &str = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13";
pub const WARNING: &str = "M12 3.5L22 20H2zM12 10v4.5M12 17.2v.1";

macro_rules! heart {
    ($path:literal) => {
        concat!(
            "M12 20.5L4.2 12.6A5.2 5.2 0 0 1 12 5.8a5.2 5.2 0 0 1 7.8 6.8z",
            $path
        )
    };
}

/// The shapes that Argo CD's users know: a heart, a broken heart, a ring, a pause sign, a ghost.
pub fn of_status(status: Status) -> &'static str {
    match status {
        Status::Healthy => heart!(""),
        Status::Degraded => heart!("M12 5.8l-2 4.2l4 2.5l-2 3.5"),
        Status::Progressing => "M20.5 12a8.5 8.5 0 1 1-3-6.5L20 8M20 3.5V8h-4.5",
        Status::Suspended => circled!("M9.8 8.5v7M14.2 8.5v7"),
        Status::Missing => {
            "M4.5 21V10a7.5 7.5 0 0 1 15 0v11l-3.75-2.5L12 21l-3.75-2.5zM9.5 10v1M14.5 10v1"
        }
        Status::Unknown => circled!("M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.8.4-1.3.9-1.3 1.8M12 16.8v.1"),
        Status::Empty => circled!("M8 12h8"),
    }
}

/// Icons are decoration: there is always a text or a label beside one.
pub fn draw(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
}
