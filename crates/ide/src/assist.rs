//! Writing help, from the resource on show, the other cases and the CRD.

use healthpad_check::assist::{Completion, Hover, Samples};
use healthpad_document::Workspace;

use crate::resources::{Resources, copyable, first_of};
use crate::{Ide, Schemas};

/// Other cases are read on each request, so only this much of them.
const MOST_OTHER_BYTES: usize = 256 << 10;
/// How many of the resources that are judged together lend their fields.
const MOST_SHOWN: usize = 20;

impl Ide {
    /// What can be written at a byte offset of the check.
    pub fn complete(self, workspace: &Workspace, offset: usize) -> Option<Completion> {
        let check = workspace.text(workspace.check_file());
        self.system(workspace.system())
            .complete(&check, offset, &samples(workspace))
    }

    /// What the word at a byte offset of the check stands for.
    pub fn hover(self, workspace: &Workspace, offset: usize) -> Option<Hover> {
        let check = workspace.text(workspace.check_file());
        self.system(workspace.system())
            .hover(&check, offset, &samples(workspace))
    }
}

fn samples(workspace: &Workspace) -> Samples {
    let read = Resources::on_show(workspace);
    let shown = read.items[read.subjects(workspace.system())]
        .iter()
        .take(MOST_SHOWN);
    let shown: Vec<_> = shown.flat_map(copyable).cloned().collect();
    let mut bytes = 0;
    let others = workspace
        .resource_names()
        .filter(|name| *name != read.file.name());
    let others = others.take_while(|name| {
        bytes += workspace.file(name).len();
        bytes <= MOST_OTHER_BYTES
    });
    Samples {
        schema: shown
            .first()
            .and_then(|first| Schemas::kept_in(workspace).if_any(first)),
        others: others
            .filter_map(|name| first_of(workspace, name))
            .collect(),
        open_libs: workspace.settings.open_libs,
        shown,
    }
}
