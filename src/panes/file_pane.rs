//! The frame around an editor: its title, its tools, and opening a file by button or by drop.

use gloo::file::futures::read_as_bytes;
use healthpad_workspace::MAX_UNPACKED_BYTES;
use healthpad_workspace::catalog::Catalog;
use web_sys::{FileList, HtmlInputElement};
use yew::prelude::*;

use crate::state::Action;
use crate::store::{Store, use_store};
use crate::{editor, icon, link_file, shelf};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub about: AttrValue,
    /// The workspace file that an opened file replaces.
    pub file: String,
    /// Stands beside the title.
    #[prop_or_default]
    pub lead: Html,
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
        if let Some(chosen) = files.and_then(|files| files.get(0)) {
            yew::platform::spawn_local(load(chosen.into(), file.clone(), store.clone()));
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
                { props.lead.clone() }
                <span class="about wide-only">{ props.about.clone() }</span>
                <div class="tools">
                    { props.tools.clone() }
                    <button class="button small" aria-label={open_label.clone()} title={open_label} {onclick}>
                        { icon::draw(icon::FILE) }<span class="wide-only">{ "Open" }</span>
                    </button>
                    <input type="file" hidden=true ref={picker} {onchange} />
                </div>
            </header>
            { props.children.clone() }
        </section>
    }
}

async fn load(chosen: gloo::file::File, file: String, store: Store) {
    let name = chosen.name();
    let refuse = |cause| store.report_problem(format!("{name} was not opened: {cause}."));
    match read_text(&chosen).await {
        Ok(text) if link_file::open(&text, &store) => {}
        Ok(text) if Catalog::is_announced_by(text.as_bytes()) => shelf::open_file(&store, chosen),
        Ok(text) => match editor::check_size(text.len()) {
            Err(cause) => refuse(cause),
            Ok(()) if super::config::opening::open_file(&name, &text, &file, &store) => {}
            Ok(()) => store.dispatch(Action::change(move |workspace| {
                workspace.set_file(&file, text)
            })),
        },
        Err(cause) => refuse(cause),
    }
}

pub async fn read_text(file: &gloo::file::File) -> Result<String, String> {
    if file.size() > MAX_UNPACKED_BYTES as u64 {
        let limit = MAX_UNPACKED_BYTES >> 20;
        return Err(format!(
            "it is over the workspace size limit of {limit} MiB"
        ));
    }
    let bytes = read_as_bytes(file)
        .await
        .map_err(|_| "it is a folder, or cannot be read")?;
    const NOT_TEXT: &str = "it is not UTF-8 text. If it is UTF-16, as PowerShell's > writes it, \
        paste its text or save it as UTF-8";
    Ok(String::from_utf8(bytes).map_err(|_| NOT_TEXT)?)
}
