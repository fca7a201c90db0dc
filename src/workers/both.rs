//! Fetched on first use, for what runs a script and a check in CEL on the same resources.

jobs::serve! {
    healthpad_ide::Ide::whole();
    jobs::outcomes::ListOutcomes,
    jobs::outcomes::Translate,
    jobs::search::CompareSystems,
}
