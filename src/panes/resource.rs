use yew::prelude::*;

use super::file_pane::FilePane;
use crate::editor::Editor;
use crate::later::later;
use crate::layout::Area;
use crate::store::use_app_state;

#[component]
pub fn ResourcePane() -> Html {
    let file = use_app_state().workspace.shown_resource().to_owned();
    html! {
        <FilePane title="Resource" about={AttrValue::from(file.clone())} file={Some(file.clone())}>
            <Editor
                {file}
                label="Resource"
                language="yaml"
                area={Area::Resource}
                hint="Paste the output of kubectl get -o yaml, or drop a file here."
            />
            { later(|| html! { <super::crd::CrdBar /> }) }
        </FilePane>
    }
}
