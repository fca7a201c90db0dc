//! The frame around an editor: its title, its tools, and opening a file by button or by drop.

use web_sys::{FileList, HtmlInputElement};
use yew::prelude::*;

use crate::pasting;
use crate::store::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub about: AttrValue,
    /// The workspace file that an opened file replaces. None for a pane without an editor.
    pub file: Option<String>,
    #[prop_or_default]
    pub tools: Html,
    pub children: Html,
}

#[component]
pub fn FilePane(props: &Props) -> Html {
    let store = use_store();
    let picker = use_node_ref();
    let dropping = use_state_eq(|| false);

    let file = props.file.clone();
    let open = Callback::from(move |files: Option<FileList>| {
        if let Some(files) = files {
            pasting::open_files(files, file.clone(), &store);
        }
    });
    let onchange = {
        let open = open.clone();
        move |event: Event| {
            let picker: HtmlInputElement = event.target_unchecked_into();
            open.emit(picker.files());
            // Or choosing the same file again would not count as a change.
            picker.set_value("");
        }
    };
    let onclick = {
        let picker = picker.clone();
        move |_| {
            if let Some(picker) = picker.cast::<HtmlInputElement>() {
                picker.click();
            }
        }
    };
    let on_drag = |still_over: bool| {
        let (dropping, open) = (dropping.clone(), open.clone());
        move |event: DragEvent| {
            let data = event.data_transfer();
            let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) else {
                return;
            };
            event.prevent_default();
            dropping.set(still_over);
            if event.type_() == "drop" && !super::folder::is_whole_check(&data) {
                open.emit(data.files());
            }
        }
    };

    let open_label = format!("Open a {} file", props.title.to_lowercase());
    html! {
        <section
            class={classes!("pane", dropping.then_some("dropping"))}
            ondragover={on_drag(true)}
            ondragleave={on_drag(false)}
            ondrop={on_drag(false)}
        >
            <header>
                <h2>{ props.title }</h2>
                <span class="about" title={props.about.clone()}>{ props.about.clone() }</span>
                <div class="tools">
                    { props.tools.clone() }
                    if props.file.is_some() {
                        <button class="button small" aria-label={open_label.clone()} title={open_label} {onclick}>
                            { "Open" }
                        </button>
                    }
                    <input type="file" hidden=true ref={picker} {onchange} />
                </div>
            </header>
            { props.children.clone() }
        </section>
    }
}
