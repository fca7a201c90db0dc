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
    /// `earlier` is what the resource file held before it may have become a CRD, the newest last.
    pub fn contents(self, workspace: &Workspace, earlier: Option<&[String]>) -> Contents {
        let text = workspace.text(workspace.shown_resource());
        let earlier = earlier.filter(|_| !defined_types(&text).is_empty());
        let mut texts = earlier.unwrap_or_default().iter().enumerate().rev();
        let resource = texts.find_map(|(position, text)| {
            let read = Resources::read(TextFile::new("", text.as_str()));
            let has_kind = !Identity::of(read.shown().ok()?).kind.is_empty();
            has_kind.then_some((position, read))
        });
        let is_defined = |read| CrdInUse::of(&text, read).is_some_and(|crd| crd.version.is_ok());
        let defined = resource.as_ref().filter(|(_, read)| is_defined(read));
        Contents {
            is_crd: earlier.is_some(),
            defined: defined.map(|(position, _)| *position),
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
