//! Downloads a release with `git`: one commit, in one transfer. Nothing else in the command uses the network.
//!
//! Unlike an archive's address, git knows a series' latest patch, and works with any mirror and with the
//! user's proxies and certificates.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{self, Path};
use std::process::{Command, Stdio};

use healthpad_ide::catalog::{BUNDLED_FOLDER, Catalog};
use healthpad_ide::{Diagnostic, Release, releases};
use tempfile::TempDir;

use super::folder;
use crate::progress::Progress;
use crate::terminal::complain;

pub const UPSTREAM: &str = "https://github.com/argoproj/argo-cd.git";

const SETTINGS: [&str; 6] = [
    // The files arrive as they were committed, and none leads elsewhere on this machine.
    "core.autocrlf=false",
    "core.eol=lf",
    "core.symlinks=false",
    "core.hooksPath=.git/none",
    // A transfer that stalls for a minute ends.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// Git sets these for a hook. They would turn every step here on the user's own repository.
const OF_A_HOOK: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

pub struct Wanted {
    release: Release,
    /// None for the latest of a series.
    tag: Option<String>,
}

impl Wanted {
    /// Reads `3.1`, `v3.1.9+8665140` or `v3.5.0-rc1`. None for anything less plain, so that a
    /// mistyped path starts no download.
    pub fn parse(text: &str) -> Option<Result<Wanted, Diagnostic>> {
        let release = Release::find(text)?;
        let version = text
            .trim()
            .trim_start_matches(['v', 'V'])
            .split('+')
            .next()?;
        let suffix = version.strip_prefix(&release.to_string())?;
        let candidate = suffix
            .strip_prefix("-rc")
            .filter(|_| release.patch.is_some());
        if !matches!(suffix, "" | ".x") && candidate.is_none_or(|it| it.parse::<u16>().is_err()) {
            return None;
        }
        let tag = release.patch.map(|_| format!("v{version}"));
        let release = releases::parse(text).map_err(Diagnostic::new);
        Some(release.map(|release| Wanted { release, tag }))
    }

    /// None for a series without a tag.
    fn among<'a>(&self, tags: &[&'a str]) -> Result<Option<&'a str>, Diagnostic> {
        let rank = |tag: &&str| {
            (
                !tag.contains('-'),
                Release::find(tag),
                tag.len(),
                tag.to_string(),
            )
        };
        let latest = tags.iter().copied().max_by_key(rank);
        let Some(wanted) = &self.tag else {
            return Ok(latest);
        };
        let found = tags.iter().copied().find(|tag| tag == wanted);
        found.map(Some).ok_or_else(|| {
            let (series, latest) = (
                self.release.series(),
                latest.unwrap_or("what is in development"),
            );
            Diagnostic::new(format!("The repository has no release {wanted}."))
                .with_hint(format!("`healthpad catalog {series}` downloads {latest}."))
        })
    }
}

/// A series without a tag is taken from the default branch, if that is on the way to it, and is
/// named like `v3.6.0-dev`.
pub fn download(
    wanted: &Wanted,
    repository: &str,
    name: Option<&str>,
    license: Option<&Path>,
) -> Result<Catalog, Diagnostic> {
    let series = wanted.release.series();
    let git = Git::new()?;
    // Git runs in a folder of its own.
    let local = path::absolute(repository).ok().filter(|path| path.exists());
    let local = local.as_deref().map(Path::to_string_lossy);
    let repository = local.as_deref().unwrap_or(repository);

    let pattern = format!("refs/tags/v{series}.*");
    let listed = git.run(&["ls-remote", "--tags", "--refs", "--", repository, &pattern])?;
    let tags = listed
        .lines()
        .filter_map(|line| line.split("\trefs/tags/").nth(1));
    let tags: Vec<_> = tags.filter(|tag| Release::find(tag).is_some()).collect();
    let tag = wanted.among(&tags)?;
    git.fetch(repository, tag)?;

    let own_name = match (tag, folder::version(git.0.path())?) {
        (Some(tag), _) => tag.into(),
        (None, Some(version)) if Release::find(&version).map(Release::series) == Some(series) => {
            complain(&format!(
                "note: {series} is not released yet. These are the checks of its development branch."
            ));
            version + "-dev"
        }
        _ => {
            return Err(Diagnostic::new(format!(
                "The repository has no release of {series}."
            )));
        }
    };
    let packed = folder::pack(git.0.path(), name.or(Some(&own_name)), license);
    packed
        .map_err(|error| Diagnostic::new(format!("{own_name} cannot be packed. {}", error.message)))
}

/// An empty repository that lasts as long as this does.
struct Git(TempDir);

impl Git {
    fn new() -> Result<Git, Diagnostic> {
        let folder = TempDir::with_prefix("healthpad-");
        let git = Git(folder.map_err(|error| failed(&error.to_string()))?);
        git.run(&["init", "--quiet", "--template="])?;
        Ok(git)
    }

    /// Leaves the files that a catalogue is made of in the folder.
    fn fetch(&self, repository: &str, tag: Option<&str>) -> Result<(), Diagnostic> {
        let reference = tag.map_or("HEAD".into(), |tag| format!("refs/tags/{tag}"));
        // Few objects would be unpacked, which git shows no progress for.
        let mut fetch = self.command(&["fetch", "--depth=1", "--no-tags", "--keep", "--progress"]);
        transfer(fetch.args(["--", repository, &reference]))?;
        let wanted = [BUNDLED_FOLDER, "LICENSE", "NOTICE", "VERSION"];
        let present = output(
            self.command(&["ls-tree", "--name-only", "FETCH_HEAD"])
                .args(wanted),
        )?;
        if !present.lines().any(|name| name == BUNDLED_FOLDER) {
            return Err(failed(&format!("The repository has no {BUNDLED_FOLDER}.")));
        }
        output(
            self.command(&["checkout", "FETCH_HEAD", "--"])
                .args(present.lines()),
        )
        .map(drop)
    }

    fn run(&self, args: &[&str]) -> Result<String, Diagnostic> {
        output(&mut self.command(args))
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.0);
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .args(args);
        for variable in OF_A_HOOK {
            git.env_remove(variable);
        }
        if !io::stderr().is_terminal() {
            git.env("GIT_TERMINAL_PROMPT", "0");
        }
        git
    }
}

/// Shows git's counts as our own progress. That starts with the first, after any question for a password.
fn transfer(git: &mut Command) -> Result<(), Diagnostic> {
    let git = git
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut git = git.spawn().map_err(not_run)?;
    let (mut progress, mut said) = (None, Vec::new());
    let stderr = BufReader::new(git.stderr.take().expect("it is piped"));
    for piece in stderr.split(b'\r').map_while(Result::ok) {
        for line in String::from_utf8_lossy(&piece).lines() {
            match count_in(line) {
                Some((done, total)) => progress
                    .get_or_insert_with(|| Progress::start("Downloading Argo CD"))
                    .set(done, total),
                None => said.push(line.trim().to_owned()),
            }
        }
    }
    match git.wait().map_err(not_run)?.success() {
        true => Ok(()),
        false => Err(failed(&said.join("\n"))),
    }
}

/// Of a line such as `Receiving objects:  45% (2025/4500), 12.00 MiB`.
fn count_in(line: &str) -> Option<(usize, usize)> {
    let (count, _) = line.split_once("% (")?.1.split_once(')')?;
    let (done, total) = count.split_once('/')?;
    done.parse().ok().zip(total.parse().ok())
}

fn not_run(error: io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => failed("It needs `git`, which is not on PATH."),
        _ => failed(&format!("`git` cannot be run: {error}.")),
    }
}

fn output(git: &mut Command) -> Result<String, Diagnostic> {
    let output = git.output().map_err(not_run)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(failed(String::from_utf8_lossy(&output.stderr).trim())),
    }
}

fn failed(cause: &str) -> Diagnostic {
    let message = format!("The download failed, and nothing was changed.\n{cause}");
    Diagnostic::new(message.trim()).with_hint(
        "--repository names a mirror. `healthpad catalog FILE` reads a Linux argocd executable, with no network.",
    )
}
