use yew::prelude::*;

use super::opening::opener;
use crate::panes::warnings::Warning;
use crate::store::{use_app_state, use_store};

/// Leads from a pasted resource that has no script yet to the check that Argo CD bundles for it.
#[component]
pub fn BundledCheckOffer() -> Html {
    let (state, store) = (use_app_state(), use_store());
    // With a configuration open, the bundled check may not be the one that runs.
    let has_check = state.workspace.has_script() || state.workspace.config_file().is_some();
    let offer = || {
        let catalog = state.catalogs.in_use().filter(|_| !has_check)?;
        let check = catalog.health_check_for(state.report()?.subject.as_ref()?)?;
        let text = format!(
            "Argo CD {} bundles a check for this kind: `{check}`.",
            catalog.name
        );
        let onclick = opener(&store, catalog, &check, Some(state.workspace.clone()));
        Some(html! {
            <Warning {text}>
                <button class="button small primary" {onclick}>{ "Fork with your resource" }</button>
            </Warning>
        })
    };
    offer().unwrap_or_default()
}
