//! Which resources a feature works on.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use healthpad_check::recording::is_recording;
use healthpad_check::subjects::{self, Item};
use healthpad_check::{Check, SystemInfo, weight};
use healthpad_document::Workspace;
use healthpad_manifest::{Diagnostic, Identity, Location, Path, TextFile, resources};
use serde_json::Value;

use crate::{Ide, Question};

/// The [`weight`] of about 250,000 values, several times what Kubernetes stores in one resource.
/// What-if and the like copy a resource many times, and a larger one would fill a tab's memory.
const MAX_COPIED_WEIGHT: u64 = 40_000_000;
pub(crate) const TOO_LARGE: &str = "This resource is too large for anything but its verdict.";

thread_local! {
    /// Most questions start from the file on show, which may be a dump of megabytes.
    static LAST_SHOWN: RefCell<Option<Resources>> = RefCell::default();
}

/// A file of a workspace, read.
#[derive(Clone)]
pub(crate) struct Resources {
    pub file: TextFile,
    /// There is always at least one.
    pub items: Rc<[Item]>,
    pub is_recording: bool,
    /// The one that the user chose.
    chosen: Option<usize>,
}

impl Resources {
    pub fn on_show(workspace: &Workspace) -> Resources {
        let name = workspace.shown_resource();
        let known = LAST_SHOWN.with_borrow_mut(|last| {
            // Before the next is read, so that two large readings never share the memory.
            last.take_if(|last| {
                last.file.name() != name || last.file.text() != workspace.text(name)
            });
            last.get_or_insert_with(|| Resources::read(workspace.text_file(name)))
                .clone()
        });
        Resources {
            chosen: workspace.settings.item,
            ..known
        }
    }

    pub fn of(workspace: &Workspace, name: &str) -> Resources {
        match name == workspace.shown_resource() {
            true => Resources::on_show(workspace),
            false => Resources::read(workspace.text_file(name)),
        }
    }

    pub fn read(file: TextFile) -> Resources {
        let items: Rc<[Item]> = resources(file.text()).collect();
        Resources {
            is_recording: is_recording(&items),
            items,
            file,
            chosen: None,
        }
    }

    /// The position of the one that was chosen, or else of the first that can be read.
    pub fn position(&self) -> usize {
        let chosen = self.chosen.filter(|&item| item < self.items.len());
        let readable = || self.items.iter().position(Result::is_ok);
        chosen.or_else(readable).unwrap_or(0)
    }

    /// The positions of those behind the verdict on show.
    pub fn subjects(&self, system: &SystemInfo) -> Range<usize> {
        match self.are_judged_together(system) {
            true => 0..self.items.len(),
            false => self.position()..self.position() + 1,
        }
    }

    /// The positions of those behind each verdict on some `items`.
    pub fn groups(
        &self,
        system: &SystemInfo,
        items: impl IntoIterator<Item = usize>,
    ) -> Vec<Range<usize>> {
        match self.are_judged_together(system) {
            true => Vec::from([self.subjects(system)]),
            false => items.into_iter().map(|at| at..at + 1).collect(),
        }
    }

    /// The steps of a recording never were in a cluster at the same time.
    fn are_judged_together(&self, system: &SystemInfo) -> bool {
        system.features.judges_together && !self.is_recording
    }

    /// The one on show, unless it is too large to be copied.
    pub fn shown(&self) -> Result<&Value, Diagnostic> {
        copyable(&self.items[self.position()])
    }
}

/// The resources behind each verdict on some files, read as they are asked for.
pub(crate) fn groups<'a>(
    system: &SystemInfo,
    check: &dyn Check,
    files: &'a [TextFile],
) -> impl Iterator<Item = (&'a TextFile, Vec<Item>)> + use<'a> {
    let of_file = |file| subjects::of(system, check, file).map(move |group| (file, group));
    Vec::from_iter(files.iter().map(of_file))
        .into_iter()
        .flatten()
}

/// Where an item starts, or its fault is.
pub(crate) fn start_of(item: &Item, file: &TextFile) -> Option<Location> {
    match item {
        Ok(document) => Some(file.locate(document.value_span(&Path::default())?)),
        Err(cause) => cause.location.clone(),
    }
}

pub(crate) fn are_copyable(items: &[Item]) -> bool {
    items.iter().all(|item| copyable(item).is_ok())
}

pub(crate) fn copyable(item: &Item) -> Result<&Value, Diagnostic> {
    let resource = item.as_ref().map_err(Diagnostic::clone)?.value();
    match weight(resource) {
        ..=MAX_COPIED_WEIGHT => Ok(resource),
        _ => Err(Diagnostic::new(TOO_LARGE)),
    }
}

/// A copy of the first resource of a file. The others are not read.
pub(crate) fn first_of(workspace: &Workspace, name: &str) -> Option<Value> {
    let first = resources(&workspace.text(name)).next()?;
    copyable(&first).ok().cloned()
}

impl Ide {
    /// The positions of the resources in a file that a system's check is for. Among several kinds,
    /// a script is for one.
    pub(crate) fn judged_by(
        self,
        system: &'static SystemInfo,
        question: &Question,
        read: &Resources,
    ) -> Vec<usize> {
        let all = 0..read.items.len();
        if !system.features.lookup || crate::setup::kinds(&read.items).len() < 2 {
            return all.collect();
        }
        let setup = question.in_cluster(system, read.file.name(), &read.items);
        let loaded = self.load(&setup, &read.items).ok();
        let is_for_it = |&at: &usize| match (&read.items[at], &loaded) {
            (Ok(resource), Some(loaded)) => loaded.is_for(&Identity::of(resource.value())),
            _ => true,
        };
        all.filter(is_for_it).collect()
    }
}
