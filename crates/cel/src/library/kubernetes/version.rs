//! Semantic versions, strictly: no `v` in front, and all three numbers.

use healthpad_manifest::go;
use semver::Version;

use super::{Content, content};
use crate::digits::has_only_digits;
use crate::library::{Function, function};
use crate::machine::Failure;
use crate::value::Value;

pub const FUNCTIONS: &[Function] = &[
    function(&["semver(string) -> Semver"], |_, args| {
        let text = args[0].text();
        let hint = "A version looks like `1.2.3` or `1.2.3-rc.1`, without a `v`.";
        let version = Version::parse(text).map_err(|error| {
            Failure::explained(mistake(text).unwrap_or(error.to_string()), hint)
        })?;
        Ok(Content::Version(version).made_from(&args[0]))
    }),
    function(&["isSemver(string) -> bool"], |_, args| {
        Ok(Version::parse(args[0].text()).is_ok().into())
    }),
    function(&["Semver::major() -> int"], |_, args| {
        Ok(Value::Int(content!(&args[0], Version).major as i64))
    }),
    function(&["Semver::minor() -> int"], |_, args| {
        Ok(Value::Int(content!(&args[0], Version).minor as i64))
    }),
    function(&["Semver::patch() -> int"], |_, args| {
        Ok(Value::Int(content!(&args[0], Version).patch as i64))
    }),
];

/// Kubernetes' words for what is wrong with a version that does not parse.
fn mistake(text: &str) -> Option<String> {
    let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
        return Some(
            if text.is_empty() {
                "Version string empty"
            } else {
                "No Major.Minor.Patch elements found"
            }
            .into(),
        );
    };
    let (rest, build) = rest.split_once('+').unwrap_or((rest, "0"));
    let (patch, prerelease) = rest.split_once('-').unwrap_or((rest, "0"));
    let numbers =
        [("Major", major), ("Minor", minor), ("Patch", patch)].map(|(name, part)| match () {
            () if !has_only_digits(part) => Some(format!(
                "Invalid character(s) found in {} number {}",
                name.to_lowercase(),
                go::quoted(part)
            )),
            () if is_padded(part) => Some(format!(
                "{name} number must not contain leading zeroes {}",
                go::quoted(part)
            )),
            () => part
                .is_empty()
                .then(|| "strconv.ParseUint: parsing \"\": invalid syntax".into()),
        });
    let prerelease = prerelease.split('.').map(|part| match is_padded(part) {
        true => Some(format!(
            "Numeric PreRelease version must not contain leading zeroes {}",
            go::quoted(part)
        )),
        false => bad_identifier("Prerelease", part),
    });
    let build = build
        .split('.')
        .map(|part| bad_identifier("Build meta data", part));
    numbers
        .into_iter()
        .chain(prerelease)
        .chain(build)
        .flatten()
        .next()
}

fn is_padded(part: &str) -> bool {
    has_only_digits(part) && part.len() > 1 && part.starts_with('0')
}

fn bad_identifier(name: &str, part: &str) -> Option<String> {
    if part.is_empty() {
        return Some(format!("{name} is empty"));
    }
    let is_foreign = part.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    is_foreign.then(|| {
        format!(
            "Invalid character(s) found in {} {}",
            name.to_lowercase(),
            go::quoted(part)
        )
    })
}
