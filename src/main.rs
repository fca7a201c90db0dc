//! The playground. `docs/development.md` has a map of these modules.

mod address;
mod app;
mod catalogs;
mod editor;
mod examples;
mod icon;
mod judging;
mod link_file;
mod panes;
mod pasting;
mod scheduler;
mod state;
mod storage;
mod store;
mod transfer;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
