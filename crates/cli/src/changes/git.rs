//! What `git` knows of the repository around the current folder. Nothing in it is changed.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use healthpad_ide::{Diagnostic, Files, MAX_TEXT_BYTES, TextFile};

use crate::disk::{Disk, decode, fault, read_bytes, unreadable};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
const ABSENT: &str = "000000";

pub struct Checkout {
    root: PathBuf,
}

/// One file, in a commit and on disk. None where it does not exist.
pub struct Edit {
    pub before: Option<Side>,
    pub after: Option<Side>,
}

pub struct Side {
    /// From the repository's root.
    pub name: String,
    mode: String,
    object: String,
}

impl Side {
    pub fn is_link(&self) -> bool {
        self.mode == LINK
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE
    }
}

impl Checkout {
    pub fn here() -> Result<Checkout, Diagnostic> {
        let root = PathBuf::from(line(git(["rev-parse", "--show-toplevel"])?));
        let root = root.canonicalize().map_err(|error| unreadable(&error))?;
        Ok(Checkout { root })
    }

    /// The last commit that HEAD shares with `commit`.
    pub fn fork_point(&self, commit: &str) -> Result<String, Diagnostic> {
        let found = git(["merge-base", "--end-of-options", commit, "HEAD"]);
        found.map(line).map_err(|_| {
            let is_shallow = git(["rev-parse", "--is-shallow-repository"]).map(line);
            let hint = "This clone is shallow. Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";
            Diagnostic {
                hint: is_shallow.is_ok_and(|it| it == "true").then(|| hint.into()),
                ..Diagnostic::new(format!(
                    "The commit `{commit}` is not in this clone, or shares no history with HEAD here."
                ))
            }
        })
    }

    /// Files that git does not track yet count as added, unless it ignores them.
    pub fn edits_since(&self, base: &str, paths: &[PathBuf]) -> Result<Vec<Edit>, Diagnostic> {
        let within = |args: &[&str], paths: &[PathBuf]| {
            let everything = paths.is_empty().then_some(OsStr::new(":/"));
            let literal = everything.is_none().then_some("--literal-pathspecs");
            let args = literal.iter().chain(args).chain(&["--"]).map(OsStr::new);
            git(args
                .chain(everything)
                .chain(paths.iter().map(|path| path.as_os_str())))
        };
        let diff = [
            "diff",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-relative",
            "--find-renames",
            "--ignore-submodules=dirty",
            base,
        ];
        // A mistyped path would pass for one in which nothing changed.
        for path in paths.iter().filter(|path| !path.exists()) {
            if within(&diff, std::slice::from_ref(path))?.is_empty() {
                return Err(fault(path, "There is no such file or folder."));
            }
        }
        let mut edits = edits_in(&within(&diff, paths)?)
            .ok_or_else(|| Diagnostic::new("What `git diff` printed cannot be read."))?;
        let untracked = [
            "ls-files",
            "-z",
            "--full-name",
            "--others",
            "--exclude-standard",
        ];
        edits.extend(fields(&within(&untracked, paths)?).map(|name| {
            let mode = match self.root.join(&name).is_symlink() {
                true => LINK,
                false if name.ends_with('/') => SUBMODULE,
                false => "",
            };
            let (mode, object) = (mode.into(), String::new());
            Edit {
                before: None,
                after: Some(Side { name, mode, object }),
            }
        }));
        Ok(edits)
    }

    /// Of the files on disk that git does not ignore.
    pub fn names(&self) -> Result<Vec<String>, Diagnostic> {
        let list = |which: &[&str]| {
            git(["ls-files", "-z", "--full-name"]
                .iter()
                .chain(which)
                .chain(&["--", ":/"]))
        };
        let deleted: HashSet<_> = fields(&list(&["--deleted"])?).collect();
        let all = list(&["--cached", "--others", "--exclude-standard"])?;
        Ok(fields(&all)
            .filter(|name| !deleted.contains(name))
            .collect())
    }

    pub fn committed(&self, side: &Side) -> Result<TextFile, Diagnostic> {
        let text = git(["cat-file", "blob", &side.object]).and_then(|bytes| whole_text(&bytes));
        let text = text.map_err(|error| error.in_file(&side.name))?;
        Ok(TextFile::new(&side.name, text))
    }

    /// A symbolic link could carry a file from anywhere into a summary that is meant for others.
    pub fn bytes(&self, file: &Path) -> Result<Vec<u8>, Diagnostic> {
        let path: PathBuf = self.root.components().chain(file.components()).collect();
        let mut way = path.ancestors().take_while(|it| *it != self.root);
        if way.any(Path::is_symlink) {
            return Err(Diagnostic::new("This is behind a symbolic link."));
        }
        read_bytes(File::open(path).map_err(|error| unreadable(&error))?)
    }
}

impl Files for Checkout {
    fn read(&self, file: &Path) -> Result<String, Diagnostic> {
        whole_text(&self.bytes(file)?)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(&self.root.join(folder))
    }
}

fn whole_text(bytes: &[u8]) -> Result<String, Diagnostic> {
    match bytes.len() > MAX_TEXT_BYTES {
        true => Err(Diagnostic::new(format!(
            "This is over the size limit of {} MiB.",
            MAX_TEXT_BYTES >> 20
        ))),
        false => decode(bytes),
    }
}

/// Each record is `:MODE MODE OBJECT OBJECT STATUS`, then a name, then another if the file was renamed.
fn edits_in(raw: &[u8]) -> Option<Vec<Edit>> {
    let (mut fields, mut edits) = (fields(raw), Vec::new());
    while let Some(record) = fields.next() {
        let words: Vec<_> = record.strip_prefix(':')?.split(' ').collect();
        let [old_mode, new_mode, old_object, new_object, status] = words.try_into().ok()?;
        let old_name = fields.next()?;
        let new_name = match status.starts_with('R') {
            true => fields.next()?,
            false => old_name.clone(),
        };
        let side = |name, mode: &str, object: &str| {
            let (mode, object) = (String::from(mode), object.into());
            (mode != ABSENT).then_some(Side { name, mode, object })
        };
        edits.push(Edit {
            before: side(old_name, old_mode, old_object),
            after: side(new_name, new_mode, new_object),
        });
    }
    Some(edits)
}

fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    let fields = output.split(|&byte| byte == 0).filter(|it| !it.is_empty());
    fields.map(|field| String::from_utf8_lossy(field).into_owned())
}

fn line(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output)
        .trim_end_matches(['\r', '\n'])
        .into()
}

fn git(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<u8>, Diagnostic> {
    let output = Command::new("git")
        .arg("--no-optional-locks")
        .args(args)
        .output();
    let output =
        output.map_err(|error| Diagnostic::new(format!("`git` cannot be run: {error}.")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Diagnostic::new(format!(
            "`git` failed: {}",
            line(output.stderr)
        ))),
    }
}
