//! YAML or JSON as values with source spans, typed as Kubernetes types them.
//!
//! A text is split into documents. `yaml` or `json` turns each into events, `builder` turns those
//! into a tree of `node`s within the `limits`, and `diagnose` explains whatever went wrong.

mod builder;
mod diagnose;
mod document;
mod error;
pub mod go;
mod identity;
mod json;
mod limits;
mod location;
mod node;
mod pasted;
mod path;
pub mod prose;
mod read;
mod scalar;
mod spelling;
mod split;
mod tree;
mod write;
mod yaml;

pub use document::Document;
pub use error::Error;
pub use identity::Identity;
pub use limits::{MAX_DEPTH, MAX_TEXT_BYTES};
pub use location::{Lines, Location, line_span, line_spans};
pub use path::{Path, Step};
pub use read::{NO_RESOURCE, first_document, first_tree, resources, trees};
pub use spelling::nearest;
pub use tree::{Member, Tree};
pub use write::{to_inline_yaml, to_yaml};

/// A range of bytes in a source text.
pub type Span = std::ops::Range<usize>;
