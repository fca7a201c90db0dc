//! YAML or JSON as values with source spans, typed as Kubernetes types them.
//!
//! A text is split into documents. `yaml` or `json` turns each into events, `builder` turns those
//! into a tree of `node`s within the `limits`, and `diagnose` explains whatever went wrong.

mod builder;
mod diagnose;
mod diagnostic;
mod document;
mod fault;
mod file;
pub mod go;
pub mod go_json;
mod identity;
mod json;
mod limits;
mod located;
mod location;
mod node;
mod pasted;
mod path;
pub mod prose;
mod read;
mod resource;
mod scalar;
mod spelling;
mod split;
mod stream;
mod tree;
mod watch;
mod write;
mod yaml;

pub use diagnose::TEMPLATE;
pub use diagnostic::{Diagnostic, Edit, Fix, Severity};
pub use document::Document;
pub use file::TextFile;
pub use identity::{Identity, NO_KIND};
pub use limits::{MAX_DEPTH, MAX_TEXT_BYTES};
pub use located::Located;
pub use location::{Lines, Location, line_span, line_spans};
pub use path::{Path, Step};
pub use read::{
    NO_RESOURCE, first_document, first_resource, first_tree, is_blank, resources, trees,
};
pub use resource::Resource;
pub use spelling::{nearest, slips, starts_like};
pub use stream::{Piece, Stream};
pub use tree::{Member, Tree};
pub use watch::{Ending, Event};
pub use write::{to_inline_yaml, to_quoted_yaml, to_yaml};

/// A range of bytes in a source text.
pub type Span = std::ops::Range<usize>;
