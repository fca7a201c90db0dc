//! A script in a file of its own, named `<group>_<Kind>.lua`.

use super::places::Found;
use super::{CUSTOMIZATIONS, Embedded, Form, Setting};

pub(super) fn read(file: &Embedded, found: &mut Found) {
    let name = file.file_name().rsplit(['/', '\\']).next();
    let stem = name.unwrap_or_default().trim_end_matches(".lua");
    let stem = stem.trim_start_matches("resource.customizations.health.");
    let kind = stem.rsplit('_').next().unwrap_or_default();
    if stem != "all" && !stem.contains('_') && !kind.starts_with(char::is_uppercase) {
        let message = "A script's file is named `<group>_<Kind>.lua`, which says what it checks.";
        found.faults.push(file.diagnostic(message));
        return;
    }
    let key = format!("{CUSTOMIZATIONS}.health.{stem}");
    let setting = Setting::of_file(file, &key, file.clone());
    found.add(Form::Script, key, setting);
}
