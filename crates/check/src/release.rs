//! A release of a system, and a rule that changed with one.

use std::fmt;

use healthpad_manifest::prose::excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Release {
    pub major: u16,
    pub minor: u16,
    /// None stands for the latest of the series.
    pub patch: Option<u16>,
}

/// A rule that some releases have and others lack.
#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    /// The first series to have it throughout.
    pub since: Release,
    /// The patches of earlier series from which those have it too.
    pub backports: &'static [Release],
    /// What it is about, in a few words.
    pub name: &'static str,
    /// What happens with it, and without, each as a sentence that stands alone.
    pub after: &'static str,
    pub before: &'static str,
}

impl Release {
    pub const fn new(major: u16, minor: u16) -> Release {
        let patch = None;
        Release {
            major,
            minor,
            patch,
        }
    }

    pub const fn patched(self, patch: u16) -> Release {
        let patch = Some(patch);
        Release { patch, ..self }
    }

    pub fn series(self) -> Release {
        Release::new(self.major, self.minor)
    }

    /// Reads `3.1`, `v3.1.9`, an image's name, or what a `version` command prints. Of a client's
    /// and a server's version, the server's counts.
    pub fn find(text: &str) -> Option<Release> {
        let from_server = text.find("server").map_or(text, |at| &text[at..]);
        let mut words = from_server.split(|c: char| c.is_whitespace() || ":@\"'".contains(c));
        words.find_map(|word| {
            let version = word.strip_prefix(['v', 'V']).unwrap_or(word);
            let numbers = version.split(['+', '-']).next()?;
            let numbers = numbers.strip_suffix(".x").unwrap_or(numbers);
            let mut numbers = numbers.split('.').map(|number| number.parse().ok());
            let series = Release::new(numbers.next()??, numbers.next()??);
            let release = match numbers.next() {
                Some(patch) => series.patched(patch?),
                None => series,
            };
            numbers.next().is_none().then_some(release)
        })
    }

    /// The same for a release of one of these series, the oldest first. Fails with a sentence that names them.
    pub fn among(text: &str, supported: &[Release]) -> Result<Release, String> {
        let release = Release::find(text).filter(|it| supported.contains(&it.series()));
        release.ok_or_else(|| {
            let names: Vec<_> = supported.iter().map(Release::to_string).collect();
            format!(
                "`{}` is no release that healthpad knows. It knows {}.",
                excerpt(text.trim()),
                names.join(", ")
            )
        })
    }

    pub fn has(self, change: &Change) -> bool {
        let is_patched = |first: &Release| {
            first.series() == self.series() && self.patch.is_none_or(|_| self.patch >= first.patch)
        };
        self.series() >= change.since || change.backports.iter().any(is_patched)
    }
}

impl Change {
    /// What happens in a release.
    pub fn under(&self, release: Release) -> &'static str {
        if release.has(self) {
            self.after
        } else {
            self.before
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(out, ".{patch}"))
    }
}
