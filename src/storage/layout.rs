//! The only place that reads or writes the stored layout. Without storage it lasts until a reload.

use super::record::local;
use crate::layout::Layout;

const KEY: &str = "healthpad.layout.v1";

pub fn read_layout() -> Layout {
    let stored = || serde_json::from_str(&local()?.get_item(KEY).ok()??).ok();
    stored().map_or_else(Layout::default, Layout::bounded)
}

pub fn write_layout(layout: &Layout) {
    if let (Some(storage), Ok(text)) = (local(), serde_json::to_string(layout)) {
        _ = storage.set_item(KEY, &text);
    }
}
