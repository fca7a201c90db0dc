//! The systems whose checks healthpad runs. "Add a system" in `docs/development.md` has the steps.

pub mod eno;
pub mod expressions;
pub mod flux;
pub mod kstatus;
pub mod ocm;
mod registry;

use healthpad_argo::system as argo_cd;

pub use registry::{default, find, recognise};

registry::register! {
    lua: [argo_cd],
    cel: [eno, ocm, flux],
    fixed: [kstatus],
}
