//! The verdict on each resource of a file, and on the one on show.

use healthpad_argo::config::needs_open_libs;
use healthpad_check::explanation::Explanation;
use healthpad_check::subjects::{self, Item};
use healthpad_check::table::{Row, Table};
use healthpad_check::timeline::Timeline;
use healthpad_check::{Check, Form, Options, Origin, Outcome, Release, Report};
use healthpad_document::Workspace;
use healthpad_document::paste::BundledCheck;
use healthpad_manifest::prose::excerpt;
use healthpad_manifest::{Diagnostic, Document, Location, Resource, TextFile};
use serde::{Deserialize, Serialize};

use crate::incident::{self, Brief};
use crate::once::Allowance;
use crate::releases::{Elsewhere, Others};
use crate::resources::{Resources, groups, start_of};
use crate::setup::{Loaded, kinds};
use crate::{Ide, Once, Question, Scope, Setup};

/// One of the verdicts on a file.
pub struct Judged {
    pub file: TextFile,
    /// Counts from 0.
    pub item: usize,
    /// Where the resource, or what is wrong with it, starts.
    pub start: Location,
    pub report: Report,
    /// For a run that is explained, and read the clock.
    pub timeline: Option<Timeline>,
    /// What would make it healthy. The outer None means that this was not looked for.
    pub once: Option<Option<Once>>,
    pub elsewhere: Elsewhere,
    pub(crate) resource: Option<Document>,
    /// For a verdict of Healthy that kstatus disputes.
    pub second_opinion: Option<String>,
}

/// The verdict on the resource on show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// Its places are in the workspace's files.
    pub report: Report,
    /// The position of its resource in the file.
    pub item: usize,
    /// Whether the file holds resources with verdicts of their own.
    pub has_more: bool,
    /// Whether those are the steps of a recording.
    pub is_recording: bool,
    /// The key that the workspace's script stands for, if the lookup took part.
    pub script_key: Option<String>,
    /// The script for the pane of a workspace that has none. The report's places are then in it.
    pub bundled: Option<BundledCheck>,
}

/// Every resource of the file on show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub table: Table,
    /// What holds their application up.
    pub briefs: Vec<Brief>,
    pub kinds: Vec<String>,
    /// The key that the workspace's script stands for.
    pub script_key: Option<String>,
}

impl Judged {
    pub fn row(&self) -> Row {
        Row::of(self.item, &self.start, &self.report)
    }
}

impl Ide {
    /// What is wrong with the configuration, and the verdicts, each made when it is asked for.
    /// There is always at least one.
    pub fn judge<'a>(
        self,
        setup: &'a Setup,
        file: &'a TextFile,
        explain: bool,
        form: Form,
    ) -> Result<(Vec<Diagnostic>, impl Iterator<Item = Judged> + 'a), Diagnostic> {
        self.judge_files(setup, std::slice::from_ref(file), explain, form)
    }

    /// The same for several files, as if they were one.
    pub fn judge_files<'a>(
        self,
        setup: &'a Setup,
        files: &'a [TextFile],
        explain: bool,
        form: Form,
    ) -> Result<(Vec<Diagnostic>, impl Iterator<Item = Judged> + 'a), Diagnostic> {
        let Loaded { check, key } = self.load_for(setup, files)?;
        let others = Others::new(self, setup, key);
        let options = Options {
            now: setup.now,
            explain,
            form: Some(form),
        };
        let (diagnostics, groups) = (check.diagnostics(), groups(setup.system, &*check, files));
        let mut allowance = Allowance::new(explain);
        let judge = move |(item, (file, group)): (usize, (&TextFile, Vec<Item>))| {
            let report = subjects::judge(&*check, &group, file, options);
            let is_timed = explain && report.read_clock;
            let first = group.iter().flatten().next();
            let elsewhere =
                first.map(|it| others.on(&*check, it.value(), || report.outcome.clone()));
            Judged {
                elsewhere: elsewhere.unwrap_or_default(),
                file: file.clone(),
                item,
                start: start_or_top(group.first(), file),
                timeline: is_timed
                    .then(|| timeline(&*check, group.first()?, options.now))
                    .flatten(),
                once: allowance.once(setup, &*check, (&group, file), &report),
                second_opinion: crate::replay::opinion_on(setup, &report, &group),
                report,
                resource: group.into_iter().next().and_then(Result::ok),
            }
        };
        Ok((diagnostics, groups.enumerate().map(judge)))
    }

    pub fn verdict(self, question: &Question) -> Shown {
        let workspace = &question.workspace;
        let (read, system) = (Resources::on_show(workspace), workspace.system());
        let setup = setup_on_show(question, &read);
        let loaded = match workspace.unknown_system() {
            Some(sentence) => Err(Diagnostic::new(sentence)),
            None => self.load(&setup, &read.items),
        };
        let Loaded {
            check,
            key: script_key,
        } = match loaded {
            Ok(loaded) => loaded,
            Err(cause) => return Shown::of(Report::refused(cause)),
        };
        let options = Options {
            form: Some(Form::Sections),
            ..Options::at(setup.now).explained()
        };
        let is_alone = subjects::are_none(&*check, &read.file);
        let shown = if is_alone {
            0..0
        } else {
            read.subjects(system)
        };
        let has_more = !is_alone && shown.len() < read.items.len();
        let mut report = subjects::judge(&*check, &read.items[shown], &read.file, options);
        let bundled = bundled_check(question, &setup, &report, has_more);
        match report.provenance.as_ref().map(|found| found.is_own) {
            Some(true) => self.place_in_own_script(&mut report, &setup),
            Some(false) if bundled.is_some() => place_in_pane(&mut report),
            Some(false) => drop_places(&mut report),
            None => {}
        }
        Shown {
            report,
            item: read.position(),
            has_more,
            is_recording: has_more && read.is_recording,
            script_key,
            bundled,
        }
    }

    /// Judges every resource on show. `progress` hears how many are done, and of how many.
    pub fn survey(self, question: &Question, mut progress: impl FnMut(usize, usize)) -> Survey {
        let read = Resources::on_show(&question.workspace);
        let setup = setup_on_show(question, &read);
        let (check, script_key) = match self.load(&setup, &read.items) {
            Ok(Loaded { check, key }) => (Ok(check), key),
            Err(cause) => (Err(cause), None),
        };
        let mut inquiry = incident::inquiry(&setup, std::slice::from_ref(&read.file));
        let row = |(at, item): (usize, &Item)| {
            progress(at, read.items.len());
            let report = match &check {
                Ok(check) => subjects::judge(
                    &**check,
                    &read.items[at..=at],
                    &read.file,
                    Options::at(setup.now),
                ),
                Err(cause) => Report::refused(cause.clone()),
            };
            if let Some(inquiry) = &mut inquiry {
                inquiry.add(at, item.as_ref().ok().map(Document::value), &report);
            }
            Row::of(at, &start_or_top(Some(item), &read.file), &report)
        };
        let mut rows: Vec<_> = read.items.iter().enumerate().map(row).collect();
        let incident = inquiry.map(|it| it.finish()).unwrap_or_default();
        incident.place(&mut rows);
        Survey {
            table: Table::of(rows),
            briefs: incident.briefs(),
            kinds: kinds(&read.items),
            script_key,
        }
    }

    /// When the verdict on show will change. None if its check does not read the clock.
    pub fn timeline(self, question: &Question) -> Option<Timeline> {
        let read = Resources::on_show(&question.workspace);
        let setup = setup_on_show(question, &read);
        let check = self.load(&setup, &read.items).ok()?.check;
        Timeline::of(&*check, Resource::bare(read.shown().ok()?), setup.now)
    }

    /// A script past a limit is reported at its place in the configuration, which is not the pane's.
    fn place_in_own_script(self, report: &mut Report, setup: &Setup) {
        if let Outcome::Refused(cause) = &mut report.outcome
            && let Err(own) = self.load_bare(setup)
        {
            *cause = own;
        }
    }
}

impl Shown {
    pub(crate) fn of(report: Report) -> Shown {
        Shown {
            report,
            item: 0,
            has_more: false,
            is_recording: false,
            script_key: None,
            bundled: None,
        }
    }
}

/// One script and one resource need no lookup, whatever the resource's kind.
pub(crate) fn setup_on_show(question: &Question, read: &Resources) -> Setup {
    let workspace = &question.workspace;
    let setup = question.in_cluster(workspace.system(), read.file.name(), &read.items);
    match read.items.len() > 1 || workspace.needs_lookup() {
        true => setup,
        false => Setup {
            scope: Scope::Everything,
            ..setup
        },
    }
}

/// The top of the file, for a verdict on no resource.
fn start_or_top(item: Option<&Item>, file: &TextFile) -> Location {
    let start = item.and_then(|item| start_of(item, file));
    start.unwrap_or_else(|| file.locate(0..0))
}

fn timeline(check: &dyn Check, item: &Item, now: i64) -> Option<Timeline> {
    Timeline::of(check, Resource::bare(item.as_ref().ok()?.value()), now)
}

fn bundled_check(
    question: &Question,
    setup: &Setup,
    report: &Report,
    is_among_several: bool,
) -> Option<BundledCheck> {
    let (workspace, route) = (&question.workspace, &report.provenance.as_ref()?.route);
    let winner = route.winner().filter(|it| it.origin == Origin::Bundled)?;
    let file = winner.file.as_ref();
    let script = setup.text_of(file.filter(|_| workspace.has_room_for_bundled())?)?;
    let mut known = question.bundled.iter().flat_map(|files| files.below(""));
    let kind = excerpt(&route.key);
    // Anyone can write a link, so only a catalogue vouches for a script.
    let title = match known.any(|(_, text)| **text == *script.text().as_bytes()) {
        true => format!("{} for `{kind}`", owner(&question.catalog)),
        false => {
            let owner = owner(&workspace.carried_catalog().unwrap_or_default());
            format!("{owner} for `{kind}`, as the link has it")
        }
    };
    Some(BundledCheck {
        title,
        entry: is_among_several.then(|| route.key.clone()),
        needs_open_libs: needs_open_libs(script.text()),
        script: script.text().into(),
    })
}

fn owner(catalog: &str) -> String {
    match Release::find(catalog) {
        Some(release) => format!("Argo CD {release}'s check"),
        None => format!("`{}`'s check", excerpt(catalog)),
    }
}

/// The bundled script is on show under the name that the user's would have.
fn place_in_pane(report: &mut Report) {
    if let Outcome::Refused(cause) = &mut report.outcome {
        cause.location = None;
    }
    if let Some(explanation) = &mut report.explanation {
        explanation.file = Workspace::SCRIPT.into();
        for warning in &mut explanation.warnings {
            warning.file = Workspace::SCRIPT.into();
        }
    }
}

/// Drops every place in a script, since the one that ran is not the one on show.
fn drop_places(report: &mut Report) {
    match &mut report.outcome {
        Outcome::ScriptError(error) => {
            (error.line, error.span, error.needs_open_libs) = (None, None, false)
        }
        Outcome::Refused(cause) => cause.location = None,
        _ => {}
    }
    report.explanation = report.explanation.take().map(|mut explanation| {
        explanation
            .reads
            .iter_mut()
            .for_each(|read| read.in_check.clear());
        Explanation {
            sentence: explanation.sentence,
            consequence: explanation.consequence,
            reads: explanation.reads,
            deciding: explanation.deciding,
            ..Explanation::default()
        }
    });
}
