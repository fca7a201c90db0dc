//! How the user has arranged the page. It is no part of a workspace.

use serde::{Deserialize, Serialize};

/// Each share is in percent, of the room that a splitter divides.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// Beside the resource.
    pub script: f64,
    /// Beside the verdict and the cases.
    pub editors: f64,
    /// Above an open tab.
    pub upper: f64,
    pub wraps: bool,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout {
            script: 56.0,
            editors: 74.0,
            upper: 57.0,
            wraps: true,
        }
    }
}

impl Layout {
    pub const LEAST_SHARE: f64 = 15.0;
    pub const MOST_SHARE: f64 = 85.0;

    /// With no pane too small to find again.
    pub fn bounded(mut self) -> Layout {
        for share in [&mut self.script, &mut self.editors, &mut self.upper] {
            *share = share.clamp(Layout::LEAST_SHARE, Layout::MOST_SHARE);
        }
        self
    }
}

/// What a small screen shows under the verdict, one at a time.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Area {
    #[default]
    Script,
    Resource,
    Cases,
    Details,
}
