//! The release of an executable: Argo CD's build has the linker set the variable `common.version`.

use memchr::memmem;

use crate::image::Image;

const MODULE: &[u8] = b"github.com/argoproj/argo-cd/";
/// What the variable holds in a build that has not set it.
const UNSET: &str = "99.99.99";
const LONGEST: usize = 64;

pub fn of(image: &Image) -> Option<String> {
    let from_symbol = variable(image).and_then(name);
    from_symbol.or_else(|| name(linker_flag(image.file)?))
}

/// Stripping takes this away.
fn variable<'a>(image: &Image<'a>) -> Option<&'a [u8]> {
    let address = image.symbol(|it| it.starts_with(MODULE) && it.ends_with(b"/common.version"))?;
    image.string(image.bytes(address, 16)?)
}

/// What follows the flag in Go's record of the build, which `-trimpath` leaves out.
fn linker_flag(file: &[u8]) -> Option<&[u8]> {
    const FLAG: &[u8] = b"/common.version=";
    memmem::find_iter(file, FLAG).find_map(|at| {
        // Between the two stands the major version, such as `v3`.
        let is_argo = file[..at.checked_sub(2)?].ends_with(MODULE);
        is_argo.then(|| &file[at + FLAG.len()..])
    })
}

/// `v3.4.3` or `v3.5.0-rc1`, from a text that starts with it, with or without the `v`.
fn name(text: &[u8]) -> Option<String> {
    let text = text.strip_prefix(b"v").unwrap_or(text).iter().take(LONGEST);
    let version: String = text
        .map(|&byte| char::from(byte))
        .take_while(|&c| c.is_ascii_alphanumeric() || ".-".contains(c))
        .collect();
    let is_set = version.starts_with(|c: char| c.is_ascii_digit()) && version != UNSET;
    is_set.then(|| format!("v{version}"))
}
