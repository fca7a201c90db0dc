//! The root component: it owns the state, ties it to the browser, and lays out the panes.

use std::rc::Rc;

use yew::prelude::*;

use crate::address::{self, use_address_bar};
use crate::catalogs::{self, use_catalogs};
use crate::examples;
use crate::judging::use_verdict;
use crate::later::later;
use crate::panes::config::bar::ConfigBar;
use crate::panes::footer::Footer;
use crate::panes::frame::Frame;
use crate::panes::notices::Notices;
use crate::panes::systems::SystemOffer;
use crate::panes::title_bar::TitleBar;
use crate::pasting::Pasting;
use crate::state::{Action, Notice, State};
use crate::storage::{Opened, Saver, read_layout, use_autosave};
use crate::store::{Store, provide};

#[component]
pub fn App() -> Html {
    let saver = use_memo((), |()| Saver::default());
    let state = use_reducer(|| first_state(&saver));
    let store = Store::new(state.dispatcher(), Rc::clone(&saver));
    use_verdict(&state, &store);
    use_autosave(&state, &store);
    use_address_bar(&state, &store);
    use_catalogs(&state, &store);

    let page = html! {
        <>
            <TitleBar />
            <main>
                <Notices />
                { later(|| html! { <ConfigBar /> }) }
                { later(|| html! { <SystemOffer /> }) }
                <Frame />
            </main>
            <Footer />
            <Pasting />
        </>
    };
    provide(state, store, page)
}

/// Opens on the link in the address bar, else on earlier work, else on an example.
fn first_state(saver: &Saver) -> State {
    let earlier = Saver::earlier_work();
    let mut notice = None;
    let opened = match address::linked_workspace() {
        // After Share, a reload finds the link to the very work that it resumes.
        Some(Ok(linked)) => earlier
            .filter(|earlier| earlier.workspace.is_linked_as(&linked))
            .or_else(|| Some(Opened::linked(linked))),
        Some(Err(error)) => {
            notice = Some(Notice::Problem(error.to_string()));
            earlier
        }
        // An example that was only looked at is as good as a first visit.
        None => earlier.map(|mut earlier| {
            let workspace = &earlier.workspace;
            let is_untouched = workspace.files.is_empty() || examples::EXAMPLES.has(workspace);
            earlier.is_new = !earlier.edited && is_untouched;
            earlier
        }),
    };
    let opened = opened.unwrap_or_else(|| Opened::fresh(examples::opening_workspace()));
    saver.follow(&opened);
    let Opened {
        workspace,
        edited,
        is_new,
        ..
    } = opened;
    let mut state = State::default();
    state.catalogs.choice = catalogs::last_choice();
    state.apply(Action::Open {
        workspace,
        edited,
        is_new,
    });
    State {
        fragment: address::fragment(),
        layout: read_layout(),
        notice,
        ..state
    }
}
