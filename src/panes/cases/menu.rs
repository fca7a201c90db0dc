use healthpad_ide::{CaseEdit, CaseId, Expected, TestCase};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::icon;
use crate::panes::text::short_name;

const UP: &str = "M12 19V5M6 11l6-6l6 6";
const DOWN: &str = "M12 5v14M6 13l6 6l6-6";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub case: TestCase,
    pub position: usize,
    pub count: usize,
    /// The verdict of each case that does not expect it yet.
    pub changed: Vec<(CaseId, Expected)>,
    pub on_edit: Callback<CaseEdit>,
}

/// What is done less often to the case on show.
#[component]
pub fn CaseMenu(props: &Props) -> Html {
    let field = use_node_ref();
    let id = &props.case.id;
    let name = short_name(&id.file).to_owned();
    use_effect_with((field.clone(), id.file.clone()), |(field, file)| {
        let name = file.rsplit('/').next().unwrap_or_default();
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        }
    });

    let onsubmit = {
        let (field, id) = (field.clone(), id.clone());
        props.on_edit.reform(move |event: SubmitEvent| {
            event.prevent_default();
            let name = field.cast::<HtmlInputElement>().map(|field| field.value());
            CaseEdit::Rename(id.clone(), name.unwrap_or_default())
        })
    };
    let editing = |edit: CaseEdit| props.on_edit.reform(move |_| edit.clone());
    // The menu stays open, so that a case can be moved several places.
    let moving = |icon, label: &'static str, places, disabled| {
        let onclick = editing(CaseEdit::Move(id.clone(), places));
        html! { <button class="button" {disabled} {onclick}>{ icon::draw(icon) }{ label }</button> }
    };
    let item = |icon, label: &str, onclick: Callback<MouseEvent>| {
        html! {
            <button class="button" popovertarget="case-menu" {onclick}>{ icon::draw(icon) }{ label }</button>
        }
    };
    html! {
        <>
            <button class="button small" popovertarget="case-menu" aria-label="Edit this case" title="Edit this case">
                { "Edit" }
            </button>
            <section id="case-menu" class="menu commands" popover="auto" aria-label={format!("Case {name}")}>
                <form {onsubmit}>
                    <input class="field" aria-label="Case name" required=true spellcheck="false" ref={field} />
                    <button class="button small outlined">{ "Rename" }</button>
                </form>
                { item(icon::COPY, "Duplicate", editing(CaseEdit::Duplicate(id.clone()))) }
                { moving(UP, "Move earlier", -1, props.position == 0) }
                { moving(DOWN, "Move later", 1, props.position + 1 == props.count) }
                if props.case.now.is_some() {
                    { item(icon::HISTORY, "Forget its clock", editing(CaseEdit::SetClock(id.clone(), None))) }
                }
                if props.changed.len() > 1 {
                    { item(
                        icon::CHECK,
                        &format!("Record all {} new verdicts", props.changed.len()),
                        editing(CaseEdit::Expect(props.changed.clone())),
                    ) }
                }
                { item(icon::TRASH, "Delete", editing(CaseEdit::Delete(id.clone()))) }
            </section>
        </>
    }
}
