//! Resource actions: the scripts behind the buttons in a resource's menu.
//!
//! [`Scripts`] finds them, [`discover`] lists the actions that a resource offers, and [`run`] says
//! what one of them would patch or create. [`Suite`] and [`Runner`] are `action_test.yaml`.

mod changes;
mod compare;
mod discovery;
mod effect;
mod elsewhere;
mod execute;
mod go_text;
mod params;
mod runner;
mod scripts;
mod suite;
mod warnings;

pub use changes::{Change, Operation, run};
pub use discovery::{Action, Param, discover};
pub use effect::{Effect, patched};
pub use elsewhere::in_other_releases;
pub use execute::{Failure, Ran};
pub use healthpad_check::diff::Line;
pub use params::undeclared_params;
pub use runner::{Runner, Tested};
pub use scripts::{ACTION_FILE, DISCOVERY_FILE, FOLDER, NOT_FOUND, Script, Scripts};
pub use suite::{Case, Expectation, SUITE_FILE, Suite};
pub use warnings::warnings;
