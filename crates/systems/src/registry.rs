//! The lists that are made from the systems' modules.
//!
//! They are apart so that a program links only what it uses: the page takes the descriptions alone,
//! and each worker its own language.

use healthpad_check::SystemInfo;

use crate::ALL;

/// Each name is a module with `INFO` and `SYSTEM`, and in CEL's group with `ENVIRONMENT` too.
macro_rules! register {
    (lua: [$($lua:ident),*], cel: [$($cel:ident),*], fixed: [$($fixed:ident),*],) => {
        use healthpad_check::{System, SystemInfo};

        /// In the order of the page's switch.
        pub static ALL: &[&SystemInfo] = &[$(&$lua::INFO,)* $(&$cel::INFO,)* $(&$fixed::INFO,)*];

        pub static EVERY: &[&dyn System] = &[$(&$lua::SYSTEM,)* $(&$cel::SYSTEM,)* $(&$fixed::SYSTEM,)*];
        pub static WITH_LUA: &[&dyn System] = &[$(&$lua::SYSTEM,)*];
        pub static WITHOUT_LUA: &[&dyn System] = &[$(&$cel::SYSTEM,)* $(&$fixed::SYSTEM,)*];

        static ENVIRONMENTS: &[&healthpad_cel::Environment] = &[$(&$cel::ENVIRONMENT,)*];

        /// The systems whose check a YAML document is. Telling links no language.
        pub(crate) fn recognising(document: &healthpad_manifest::Tree) -> Vec<&'static SystemInfo> {
            let found = [$($cel::SYSTEM.recognises(document).then_some(&$cel::INFO),)*];
            found.into_iter().flatten().collect()
        }
    };
}
pub(crate) use register;

/// The system of a workspace or a command that names none.
pub fn default() -> &'static SystemInfo {
    ALL[0]
}

pub fn find(id: &str) -> Option<&'static SystemInfo> {
    ALL.iter().copied().find(|system| system.id == id)
}

/// The system whose check a pasted text is, if any.
pub fn recognise(text: &str) -> Option<&'static SystemInfo> {
    let checks = ALL.iter().flat_map(|system| &system.check);
    let mut clues = checks.flat_map(|check| check.clues);
    clues.find(|clue| text.contains(**clue))?;
    healthpad_manifest::trees(text)
        .flatten()
        .find_map(|document| {
            // A check that is a whole document may also carry one that rides on resources.
            let found = crate::recognising(&document).into_iter();
            found.min_by_key(|system| !system.needs_check())
        })
}
