//! Argo CD's bundled checks, read out of a Linux `argocd` executable without running it.

mod embedded;
mod image;
mod version;

use std::fmt;

use image::Image;

/// Over four times the size of 3.4.3.
pub const MAX_EXECUTABLE_BYTES: u64 = 1 << 30;

pub struct Bundled<'a> {
    /// Such as `v3.4.3`. None if the build has not recorded it, or has been stripped of it.
    pub version: Option<String>,
    /// By their paths below `resource_customizations`.
    pub files: Vec<(&'a str, &'a [u8])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotAnExecutable,
    /// Names the system.
    OtherSystem(&'static str),
    TooLarge,
    Damaged,
    NoChecks,
}

pub fn read(file: &[u8]) -> Result<Bundled<'_>, Refusal> {
    admit(file, file.len() as u64)?;
    let image = Image::parse(file).ok_or(Refusal::Damaged)?;
    Ok(Bundled {
        files: embedded::checks(&image).ok_or(Refusal::NoChecks)?,
        version: version::of(&image),
    })
}

/// Refuses what it can by a file's size and its first eight bytes, before the rest is read.
pub fn admit(start: &[u8], size: u64) -> Result<(), Refusal> {
    let system = match start {
        // 64 bits, the low byte first, and System V's or Linux's conventions.
        [0x7f, b'E', b'L', b'F', 2, 1, _, 0 | 3, ..] if size <= MAX_EXECUTABLE_BYTES => {
            return Ok(());
        }
        [0x7f, b'E', b'L', b'F', 2, 1, _, 0 | 3, ..] => return Err(Refusal::TooLarge),
        [0x7f, b'E', b'L', b'F', 2, 1, _, _, ..] => "a Unix other than Linux",
        [0x7f, b'E', b'L', b'F', _, _, _, _, ..] => "a 32-bit or big-endian processor",
        [0x7f, b'E', b'L', b'F', ..] => return Err(Refusal::Damaged),
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..] => {
            "macOS (Mach-O)"
        }
        [b'M', b'Z', ..] => "Windows (PE)",
        _ => return Err(Refusal::NotAnExecutable),
    };
    Err(Refusal::OtherSystem(system))
}

/// Argo CD's `LICENSE`, which the executable lacks. It differs from ours in one line.
pub fn license() -> String {
    include_str!("../LICENSE").replace(
        "[yyyy] [name of copyright owner]",
        "2017-2018 The Argo Authors",
    )
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::NotAnExecutable => write!(out, "This is no `argocd` executable."),
            Refusal::OtherSystem(system) => write!(
                out,
                "This is an executable for {system}. healthpad reads the `argocd` for Linux on amd64 or arm64."
            ),
            Refusal::TooLarge => write!(
                out,
                "The executable is over the size limit of {} GiB.",
                MAX_EXECUTABLE_BYTES >> 30
            ),
            Refusal::Damaged => write!(out, "The executable is cut short or damaged."),
            Refusal::NoChecks => write!(
                out,
                "This is no `argocd` executable: it holds none of Argo CD's bundled checks."
            ),
        }
    }
}
