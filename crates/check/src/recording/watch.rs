//! Sorts versions to their objects as they arrive, and sets each against the one before.

use std::collections::HashMap;
use std::rc::Rc;

use healthpad_manifest::prose::excerpt;
use healthpad_manifest::{Diagnostic, Document, Ending, Event, Identity};
use serde_json::Value;

use super::{Stage, cut, signs};
use crate::subjects::Item;

/// It keeps one version of each object.
#[derive(Clone, Default)]
pub struct Watch {
    positions: HashMap<String, usize>,
    objects: Vec<Course>,
    latest: Option<Rc<Value>>,
}

#[derive(Clone, Default)]
struct Course {
    steps: usize,
    /// None once it is gone.
    last: Option<Rc<Value>>,
    is_unanswered: bool,
}

/// What is known of a step when it arrives.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Counts from 0, in the order in which objects first appear.
    pub object: usize,
    /// Counts from 1, within its object.
    pub step: usize,
    pub stage: Stage,
    /// A clause on why it has not settled. It may be empty.
    pub why: String,
    /// Whether the object is seen for the first time, or was made again.
    pub is_new: bool,
    /// Whether the watch says that it is no more.
    pub is_gone: bool,
    /// Whether a rollout starts here: the object is new, or its spec is.
    pub has_new_spec: bool,
    /// Whether there is no status for this spec yet.
    pub is_unanswered: bool,
}

impl Watch {
    /// `end` is given for the last item of all.
    ///
    /// Fails for what is no step: with an error if it is broken, and else with a warning.
    pub fn see<'a>(
        &mut self,
        item: &'a Item,
        end: Option<Ending>,
    ) -> Result<(&'a Document, Sighting), Diagnostic> {
        let document = self.accept(item, end)?;
        let (value, count) = (document.value(), self.objects.len());
        let object = *self.positions.entry(key(value)).or_insert(count);
        if object == count {
            self.objects.push(Course::default());
        }
        let is_gone = document.event() == Some(Event::Deleted);
        let (course, kept) = (&mut self.objects[object], Rc::new(value.clone()));
        let before = std::mem::replace(&mut course.last, (!is_gone).then(|| kept.clone()));
        let before = before.filter(|it| is_same_life(it, value));
        self.latest = Some(kept);

        let is_new = before.is_none();
        let has_new_spec = before.as_ref().is_none_or(|it| has_new_spec(it, value));
        let is_carried_over = before.is_some_and(|it| it["status"] == value["status"])
            && (has_new_spec || course.is_unanswered)
            && signs::generations(value).is_none();
        let has_status = value["status"].as_object().is_some_and(|it| !it.is_empty());
        let (stage, why) = match signs::read(value) {
            _ if is_gone => (Stage::Deleted, String::new()),
            sign @ (Stage::Deleted | Stage::Paused, _) => sign,
            _ if !has_status => (Stage::Unclear, "it has no status yet".into()),
            _ if is_carried_over => (
                Stage::Unclear,
                "its status is that of the spec before".into(),
            ),
            sign => sign,
        };
        course.steps += 1;
        course.is_unanswered = !has_status || is_carried_over || signs::staleness(value).is_some();
        let sighting = Sighting {
            object,
            step: course.steps,
            stage,
            why,
            is_new,
            is_gone,
            has_new_spec,
            is_unanswered: course.is_unanswered,
        };
        Ok((document, sighting))
    }

    /// A last item that is only guessed to be cut off, as it ends with a whole line.
    pub fn doubted<'a>(&self, item: &'a Item, end: Option<Ending>) -> Option<&'a Document> {
        let last = item.as_ref().ok().filter(|it| it.event().is_none())?;
        (end == Some(Ending::AfterLine) && self.is_cut(last, Ending::AfterLine)).then_some(last)
    }

    fn is_cut(&self, last: &Document, end: Ending) -> bool {
        let value = last.value();
        let own = self.positions.get(&key(value));
        let own = own.and_then(|&at| self.objects[at].last.as_ref());
        let has_body = !(value["spec"].is_null() && value["status"].is_null());
        match own.filter(|before| !has_body || is_same_life(before, value)) {
            _ if end == Ending::Closed => false,
            // The type of an event comes after its object.
            _ if last.event().is_some() => last.event() == Some(Event::Unfinished),
            Some(before) => cut::lacks_end(value, before, end == Ending::MidLine),
            None => {
                !has_body
                    && self
                        .latest
                        .as_ref()
                        .is_some_and(|it| cut::is_only_a_start(value, it))
            }
        }
    }

    fn accept<'a>(&self, item: &'a Item, end: Option<Ending>) -> Result<&'a Document, Diagnostic> {
        let is_first = self.latest.is_none();
        let document = item.as_ref().map_err(|cause| match end {
            Some(_) if !is_first && cause.location.is_some() => {
                let warning = Diagnostic::new("The last step cannot be read, and may be cut off.");
                let warning = warning.at(cause.location.clone()).as_warning();
                warning.with_hint(&cause.message)
            }
            _ => cause.clone(),
        })?;
        let value = document.value();
        if document.event() == Some(Event::Error) {
            let cause = excerpt(value["message"].as_str().unwrap_or("no cause is given"));
            let message = format!("The watch reported an error, so steps may be missing: {cause}.");
            return Err(Diagnostic::new(message).as_warning());
        }
        if self.doubted(item, end).is_some() {
            let message = "The last step may be cut off: it lacks fields that the one before has.";
            let hint = "If it is whole, end the recording with a line `---`.";
            return Err(Diagnostic::new(message).with_hint(hint).as_warning());
        }
        if end.is_some_and(|end| self.is_cut(document, end)) {
            return Err(Diagnostic::new("The last step is cut off.").as_warning());
        }
        let has_lost_name = || !is_named(value) && self.latest.as_deref().is_some_and(is_named);
        match value["kind"].is_string() && !has_lost_name() {
            true => Ok(document),
            false => Err(Diagnostic::new(
                "This step lacks its `kind` or its `metadata.name`.",
            )),
        }
    }
}

/// Whether some object comes twice, with marks of having changed in a cluster in between. Variants
/// that were written by hand lack those, or copy one `resourceVersion`.
pub fn is_recording(items: &[Item]) -> bool {
    let mut firsts = HashMap::<_, &Value>::new();
    items.iter().flatten().any(|document| {
        let value = document.value();
        let Some(first) = firsts.get(&key(value)).copied() else {
            firsts.insert(key(value), value);
            return false;
        };
        if !is_same_life(first, value) {
            firsts.insert(key(value), value);
            return document.event().is_some();
        }
        let (first, now) = (&first["metadata"], &value["metadata"]);
        let has_moved_on = match (&first["resourceVersion"], &now["resourceVersion"]) {
            (Value::Null, Value::Null) if now["uid"].is_null() => {
                let generations = first["generation"].as_i64().zip(now["generation"].as_i64());
                generations.is_some_and(|(first, now)| first < now)
            }
            (Value::Null, Value::Null) => true,
            (first, now) => first != now && !first.is_null() && !now.is_null(),
        };
        document.event().is_some() || has_moved_on
    })
}

fn key(object: &Value) -> String {
    Identity::of(object).to_string()
}

fn is_same_life(before: &Value, now: &Value) -> bool {
    let is_same = |field| before["metadata"][field] == now["metadata"][field];
    is_same("uid") && (is_same("creationTimestamp") || !now["metadata"]["uid"].is_null())
}

fn is_named(object: &Value) -> bool {
    object["metadata"]["name"].is_string()
}

/// Some kinds count a change of their status as a generation too.
fn has_new_spec(before: &Value, now: &Value) -> bool {
    let counts_specs = before["status"] == now["status"] || signs::generations(now).is_some();
    let is_counted = before["metadata"]["generation"] != now["metadata"]["generation"];
    before["spec"] != now["spec"] || is_counted && counts_specs
}
