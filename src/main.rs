//! The playground. `docs/development.md` has a map of these modules.

mod address;
mod app;
mod catalogs;
mod editor;
mod embed;
mod examples;
mod icon;
mod judging;
mod later;
mod layout;
mod link_file;
mod panes;
mod pasting;
mod scheduler;
mod state;
mod storage;
mod store;
mod transfer;
mod verdict_worker;

fn main() {
    if cfg!(target_arch = "wasm32") && web_sys::window().is_some() {
        match embed::is_embedded() {
            true => drop(yew::Renderer::<embed::Embed>::new().render()),
            false => drop(yew::Renderer::<app::App>::new().render()),
        }
    } else {
        verdict_worker::main();
    }
}
