//! The user's files and settings, their formats, and what a paste means.
//!
//! It knows the systems only by their descriptions, and judges nothing.

mod actions;
mod archive;
mod bug_report;
mod carried;
mod cases;
mod configuration;
mod example;
mod folder;
mod foreign_check;
mod link;
mod marks;
pub mod paste;
mod place;
pub mod recognise;
mod secrets;
mod wire;
mod workspace;

pub use actions::{DISCOVERY_FILE, action_file, is_action_name};
pub use cases::{CaseEdit, CaseId};
pub use configuration::{ConfigCheck, NO_ENTRY};
pub use example::{Example, Examples};
pub use folder::{Folder, FolderError};
pub use foreign_check::ForeignCheck;
pub use link::{LinkError, MAX_FILES, MAX_UNPACKED_BYTES, is_plain_path};
pub use secrets::{MAX_SECRETS, REDACTED, Secret};
pub use workspace::{Pane, Settings, Workspace};
