//! `healthpad changes`: `compare` for every check that was changed since a commit.

mod git;
mod markdown;

use std::path::PathBuf;

use healthpad_ide::changes::{Change, NoLink, Repository, Review, of_old_version};
use healthpad_ide::lint::{looks_like_check, may_hold_check};
use healthpad_ide::prose::{counted, listed};
use healthpad_ide::{Diagnostic, Files, Given, Ide, TextFile, Workspace};
use serde_json::json;

use crate::args::Common;
use crate::link::Site;
use crate::progress::Progress;
use crate::render::{block, bold, placed};
use crate::search::compare;
use crate::terminal::Terminal;
use crate::{Exit, github, json, release};
use git::{Checkout, Edit};

pub const EXAMPLES: &str = "Examples:
  healthpad changes main
  healthpad changes HEAD values.yaml
  healthpad changes origin/main --markdown --base https://example.com/healthpad/

Exit codes:
  0  no difference was found; the last line says if the search was unfinished
  1  a check gives another verdict
  2  bad usage, a commit that is not there, or a check that cannot be read";

#[derive(clap::Args)]
pub struct Args {
    /// A branch or a commit. The files on disk are compared with the last commit that it shares with HEAD
    #[arg(value_name = "COMMIT")]
    commit: String,
    /// Look only at these files and folders [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also exit with 1 if a search ends unfinished, or something was not compared
    #[arg(long)]
    strict: bool,
    /// Open Lua's string, math and os libraries for scripts in files of their own
    #[arg(long)]
    open_libs: bool,
    /// Print Markdown for a pull request, with a link that opens each difference
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

struct Reviewed {
    /// The commit that the files were compared with.
    base: String,
    files: usize,
    review: Review,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    if !args.markdown && github::is_running_us() {
        github::guard_log();
    }
    let reviewed = review(args).inspect_err(|cause| {
        if args.markdown {
            terminal.print(&markdown::refusal(cause));
        }
    })?;
    let review = &reviewed.review;
    if terminal.is_json {
        for_programs(&reviewed, terminal);
    } else if args.markdown {
        let link = |workspace: &Workspace| {
            let link = args.site.link(workspace, args.release.chosen());
            link.map_err(|_| NoLink::TooLong)
        };
        terminal.print(markdown::summary(&reviewed, &link, args.site.is_local()).trim_end());
    } else {
        terminal.print(&for_people(&reviewed));
    }
    let differs = review.changes.iter().any(Change::has_differences);
    Ok(match review.passed_over.iter().any(Diagnostic::is_error) {
        true => Exit::BadInput,
        false => Exit::failure_if(differs || args.strict && !reviewed.is_conclusive()),
    })
}

fn review(args: &Args) -> Result<Reviewed, Diagnostic> {
    let settings = args.release.with_cached(Ide::whole().setup(Given {
        open_libs: args.open_libs,
        release: args.release.chosen(),
        now: args.common.now(),
        ..Given::default()
    })?)?;
    let checkout = Checkout::here()?;
    let base = checkout.fork_point(&args.commit)?;
    let edits = checkout.edits_since(&base, &args.paths)?;
    let sides = edits.iter().flat_map(|edit| &edit.after);
    let repository = Repository {
        files: &checkout,
        names: &checkout.names()?,
        edited: &sides.map(|side| side.name.clone()).collect(),
        settings: &settings,
    };
    let mut review = Review::default();
    let progress = Progress::of("Comparing changed files", edits.len());
    for edit in &edits {
        match versions(edit, &checkout) {
            Ok([old, new]) => {
                Ide::whole().review([old.as_ref(), new.as_ref()], &repository, &mut review)
            }
            Err(cause) => review.passed_over.push(cause),
        }
        progress.advance();
    }
    Ok(Reviewed {
        base: base.chars().take(12).collect(),
        files: edits.len(),
        review,
    })
}

/// Neither is read if the names rule out a check.
fn versions(edit: &Edit, checkout: &Checkout) -> Result<[Option<TextFile>; 2], Diagnostic> {
    let passed_over = |name: &str, why: &str| Err(Diagnostic::new(why).in_file(name).as_warning());
    let sides = || [&edit.after, &edit.before].into_iter().flatten();
    if let Some(module) = sides().find(|side| side.is_submodule()) {
        return passed_over(&module.name, "This is a submodule.");
    }
    if !sides().any(|side| may_hold_check(&side.name)) {
        return Ok([None, None]);
    }
    if let Some(link) = sides().find(|side| side.is_link()) {
        return passed_over(
            &link.name,
            "This is a symbolic link, which is not followed.",
        );
    }
    let old = edit
        .before
        .as_ref()
        .map(|it| checkout.committed(it))
        .transpose();
    let new = edit
        .after
        .as_ref()
        .map(|it| checkout.open(it.name.as_ref()))
        .transpose();
    // Another program's file need not be small, or UTF-8.
    let is_foreign = |name: &str| {
        let was_check = old.iter().flatten().any(looks_like_check);
        let bytes = checkout.bytes(name.as_ref());
        let start = bytes.map(|it| TextFile::new(name, String::from_utf8_lossy(&it)));
        !was_check && start.is_ok_and(|it| !looks_like_check(&it))
    };
    match new {
        Err(cause) if is_foreign(&cause.file) => Err(cause.as_warning()),
        Err(cause) => Err(cause),
        Ok(new) => Ok([old.map_err(of_old_version)?, new]),
    }
}

impl Reviewed {
    fn is_conclusive(&self) -> bool {
        self.review.passed_over.is_empty() && !self.review.changes.iter().any(Change::is_in_doubt)
    }

    /// The result in a sentence or two. It holds none of the user's text.
    fn headline(&self) -> String {
        let changes = &self.review.changes;
        let count = |test: fn(&Change) -> bool| changes.iter().filter(|it| test(it)).count();
        let (different, doubtful) = (count(Change::has_differences), count(Change::is_in_doubt));
        let checks = counted(changes.len(), "changed check");
        let found = match different {
            0 if !self.is_conclusive() => "Inconclusive".into(),
            0 if changes.is_empty() => {
                format!(
                    "No health check changed in {}",
                    counted(self.files, "changed file")
                )
            }
            0 => format!("No differences in {checks}"),
            _ => format!("Verdicts change in {different} of {checks}"),
        };
        let passed_over = self.review.passed_over.len();
        let gaps = [
            (doubtful > 0).then(|| {
                format!(
                    "the search is unfinished for {}",
                    counted(doubtful, "check")
                )
            }),
            (passed_over > 0)
                .then(|| format!("{} could not be compared", counted(passed_over, "change"))),
        ];
        match listed(gaps.into_iter().flatten()) {
            gaps if gaps.is_empty() => format!("{found}, since {}.", self.base),
            gaps => format!("{found}, since {}: {gaps}.", self.base),
        }
    }
}

/// Such as `example.com/Widget in values.yaml:12 (edited)`. `code` sets the user's text apart.
fn title(change: &Change, code: impl Fn(&str) -> String) -> String {
    let line = change.line.map(|line| format!(":{line}"));
    let place = code(&format!("{}{}", change.file, line.unwrap_or_default()));
    let what = match change.name.as_str() {
        "" => place,
        name => format!("{} in {place}", code(name)),
    };
    let former = change.former_file.as_deref();
    let former = former.map(|file| format!(", was {}", code(file)));
    format!(
        "{what} ({}{})",
        change.fate.as_str(),
        former.unwrap_or_default()
    )
}

fn for_people(reviewed: &Reviewed) -> String {
    let mut text = String::new();
    for change in &reviewed.review.changes {
        text += &(bold(&format!("== {}", title(change, str::to_owned))) + "\n\n");
        text.extend(
            change
                .compared
                .iter()
                .map(|it| compare::for_people(it) + "\n"),
        );
    }
    let passed_over = reviewed.review.passed_over.iter();
    text.extend(passed_over.map(|cause| block("not compared: ", &placed(cause))));
    text + &bold(&reviewed.headline())
}

fn for_programs(reviewed: &Reviewed, terminal: &mut Terminal) {
    for change in &reviewed.review.changes {
        let own = json!({
            "file": change.file,
            "line": change.line,
            "formerFile": change.former_file,
            "system": change.system.id,
            "name": change.name,
            "change": change.fate.as_str(),
        });
        let compared = change.compared.as_ref();
        let compared = compared.map(|it| compare::for_programs(&it.comparison));
        terminal.print_json(&json::merge([own, compared.into()]));
    }
    for cause in &reviewed.review.passed_over {
        let why = json!({ "notCompared": cause.message });
        terminal.print_json(&json::merge([why, json::place(cause)]));
    }
    terminal.print_json(&json!({ "base": reviewed.base, "conclusive": reviewed.is_conclusive() }));
}
