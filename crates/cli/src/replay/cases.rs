//! `--output`: the distinct steps as cases in a check's folder.

use std::path::Path;

use healthpad_ide::{Diagnostic, Ide, MAX_TEXT_BYTES, Setup, TextFile};

use crate::disk::fault;
use crate::disk::suite::{read_suite, write_suite};

/// Adds to the cases that are there, and says what it did.
pub fn write(folder: &Path, setup: &Setup, recording: &TextFile) -> Result<String, Diagnostic> {
    if recording.text().len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        let message = format!("No cases are made of a recording of over {limit} MiB.");
        return Err(recording.error(None, message));
    }
    let before = read_suite(folder, setup.system)?;
    let added = Ide::whole().cases_from_steps(&before, setup, recording);
    let (mut after, done) = added.map_err(|cause| fault(folder, cause))?;
    if let Some((name, check)) = setup.system.check_file().zip(setup.check.as_ref())
        && !folder.join(name).exists()
    {
        after.set_file(name, check.text());
    }
    write_suite(folder, setup.system, &before, &after)?;
    Ok(format!("{}: {done}", folder.display()))
}
