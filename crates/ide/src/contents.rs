//! What the page cannot see in its panes without a parser.

use healthpad_check::schema::{Schema, defined_types};
use healthpad_document::Workspace;
use healthpad_document::paste::Contents;
use healthpad_manifest::{Identity, TextFile};
use serde::{Deserialize, Serialize};

use crate::Ide;
use crate::resources::Resources;

/// A text of CRDs, and how it fits a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CrdInUse {
    /// Such as: CRD of `example.com/Widget`
    pub title: String,
    /// The version whose schema applies, or why none does.
    pub version: Result<String, String>,
}

impl Ide {
    /// `earlier` is the resource that a CRD may have been pasted over.
    pub fn contents(self, workspace: &Workspace, earlier: Option<&str>) -> Contents {
        let read = Resources::on_show(workspace);
        let first = read.items[0]
            .as_ref()
            .map(|first| Identity::of(first.value()));
        let crd = earlier.and_then(|earlier| {
            CrdInUse::of(
                read.file.text(),
                &Resources::read(TextFile::new("", earlier)),
            )
        });
        Contents {
            kind: first.unwrap_or_default().kind,
            crd_fits: crd.map(|crd| crd.version.is_ok()),
            foreign_check: workspace.foreign_check(),
        }
    }

    /// None unless the workspace's CRD file holds CRDs and nothing else.
    pub fn crd_in_use(self, workspace: &Workspace) -> Option<CrdInUse> {
        CrdInUse::of(
            &workspace.text(Workspace::CRD),
            &Resources::on_show(workspace),
        )
    }
}

impl CrdInUse {
    fn of(text: &str, resources: &Resources) -> Option<CrdInUse> {
        let title = match defined_types(text).as_slice() {
            [] => return None,
            [one] => format!("CRD of `{one}`"),
            many => format!("{} CRDs", many.len()),
        };
        let version = match resources.shown() {
            Ok(shown) if Schema::stored(shown).is_none() => Schema::of(text, shown)
                .map(|schema| schema.version)
                .map_err(|error| error.message),
            _ => Err(format!("{title}. Paste a resource of this kind to use it.")),
        };
        Some(CrdInUse { title, version })
    }
}
