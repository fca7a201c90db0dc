//! A workspace whose resources hold only what their verdicts need.
//!
//! A trace does not show all that matters: not what a library or a built-in check reads. So each cut
//! is tried, and is kept only if the resource is judged as before.

mod part;
mod recording;

use std::collections::BTreeSet;

use healthpad_check::recording::{Recording, evidence};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{Check, FULL_RUN, LeftOut, Options, Outcome, Report, Source, weight};
use healthpad_document::Workspace;
use healthpad_manifest::{Resource, to_yaml};
use serde_json::Value;

use self::part::{Cut, Part};
use crate::resources::{Resources, copyable};
use crate::setup::kinds;
use crate::share::files_as_shown;
use crate::{Ide, Question, Setup};

/// No further cut of a resource is tried after this much work, about two seconds'.
const MAX_EFFORT: u64 = 2 * FULL_RUN;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrimError {
    #[error("`{0}` has no verdict, so it is not known which of its fields matter.")]
    NoVerdict(String),
    #[error("`{0}` would get another verdict without its other fields.")]
    VerdictChanges(String),
    #[error("The recording `{0}` would get other findings without its other fields.")]
    FindingsChange(String),
    #[error("It takes too long to find out which fields of `{0}` matter.")]
    TooSlow(String),
}

/// A check, and the time that it sees.
type Judge<'a> = (&'a dyn Check, i64);

/// All of a report that trimming must not change.
#[derive(PartialEq)]
struct Ruling {
    is_verdict: bool,
    word: Option<String>,
    message: String,
    left_out: Option<LeftOut>,
}

impl Ruling {
    fn of(report: &Report) -> Ruling {
        let outcome = &report.outcome;
        Ruling {
            is_verdict: outcome.verdict().is_some(),
            word: outcome.word().map(String::from),
            message: outcome.message().into(),
            left_out: report.provenance.as_ref().and_then(|found| found.left_out),
        }
    }
}

impl Ide {
    /// Cuts down every resource. Each keeps its status and message, on show and as a case.
    pub fn trim(self, question: &Question) -> Result<Workspace, TrimError> {
        let secrets = question.workspace.secret_values();
        let as_case = question.bare().map(Setup::in_suite);
        let case_check = as_case.as_ref().and_then(|it| self.load_bare(it).ok());
        let mut trimmed = question.clone();
        for (read, setup) in files_as_shown(question) {
            let name = read.file.name();
            let no_verdict = || TrimError::NoVerdict(name.into());
            let loaded = self.load(&setup, &read.items).ok();
            let loaded = loaded
                .filter(|_| as_case.is_some())
                .ok_or_else(no_verdict)?;
            let steps = Recording::of(&read.items, read.file.text());
            let mut documents = Vec::new();
            for group in read.groups(setup.system, 0..read.items.len()) {
                // A case is the first resource of its file.
                let is_first = group.start == 0;
                let subjects = read.items[group].iter().map(|item| copyable(item).cloned());
                let subjects: Vec<_> = subjects
                    .collect::<Result<_, _>>()
                    .map_err(|_| no_verdict())?;
                let identity = Resource::bare(&subjects[0]).identity();
                let is_own = loaded.check.route(&identity).is_none() || loaded.is_for(&identity);
                let mut judges = vec![(&*loaded.check, setup.now)];
                let case_check = case_check.as_deref().filter(|_| is_own && is_first);
                judges.extend(case_check.map(|check| (check, question.real_time)));
                documents.extend(trim(&subjects, &judges, &secrets, name, steps.is_some())?);
            }
            let text = match &steps {
                Some(steps) => recording::text(steps, documents, &mut trimmed.workspace),
                None => Vec::from_iter(documents.iter().map(to_yaml)).join("---\n"),
            };
            trimmed.workspace.set_file(name, text);
            // The kind was guessed from words that may now be gone.
            let is_shown = name == question.workspace.shown_resource();
            if is_shown && setup.guesses() && kinds(&read.items).len() > 1 {
                trimmed.workspace.settings.entry = loaded.key.or(trimmed.workspace.settings.entry);
            }
        }
        let change = self.first_change(question, &trimmed);
        let change = change.map(TrimError::VerdictChanges);
        let change = change.or_else(|| self.other_findings(question, &trimmed));
        change.map_or(Ok(trimmed.workspace), Err)
    }

    fn other_findings(self, before: &Question, after: &Question) -> Option<TrimError> {
        let findings = |(read, setup): &(Resources, Setup)| {
            let found = self.replay_all(setup, read).findings.into_iter();
            Vec::from_iter(found.map(|finding| (finding.item, finding.label)))
        };
        let mut files = files_as_shown(before).zip(files_as_shown(after));
        let ((read, _), _) = files
            .find(|(before, after)| before.0.is_recording && findings(before) != findings(after))?;
        Some(TrimError::FindingsChange(read.file.name().into()))
    }

    /// The first file that is judged differently once it is read back, or at a case's own clock.
    fn first_change(self, before: &Question, after: &Question) -> Option<String> {
        let mut files = files_as_shown(before).zip(files_as_shown(after));
        let on_show = files.find(|(before, after)| {
            let [before, after] = [before, after].map(|(read, setup)| {
                let mut rulings = Vec::new();
                self.judge_each(read, setup, |report| {
                    rulings.push(Ruling::of(&report));
                    true
                });
                rulings
            });
            before != after
        });
        let as_case = || {
            let [before, after] = [before, after].map(|question| self.cases(question).list);
            let mut cases = before.into_iter().zip(after);
            let changed = cases.find(|(before, after)| {
                before.actual.result.is_ok() && before.actual.result != after.actual.result
            });
            Some(changed?.0.id.file)
        };
        let on_show = on_show.map(|((read, _), _)| read.file.name().to_owned());
        on_show.or_else(as_case)
    }
}

/// Cuts down the resources behind one verdict. The first judge is the one on show, and any second
/// one that of a case. A step of a recording also keeps what tells how far it has come.
fn trim(
    subjects: &[Value],
    judges: &[Judge],
    secrets: &BTreeSet<String>,
    name: &str,
    is_step: bool,
) -> Result<Vec<Value>, TrimError> {
    let reports = judge(subjects, judges, true);
    if matches!(reports[0].outcome, Outcome::Refused(_)) {
        return Err(TrimError::NoVerdict(name.into()));
    }
    let explanations = reports.iter().filter_map(|it| it.explanation.as_ref());
    let reads = explanations.flat_map(|why| &why.reads);
    let read_clock = reports.iter().any(|report| report.read_clock);
    let tops = subjects.iter().map(|subject| {
        let top = Part::of(subject);
        let types = ["apiVersion", "kind"].map(|key| path_of(&[key]));
        for path in judges[0].0.own_fields(subject).iter().chain(&types) {
            top.protect(&path.0, true);
        }
        reads
            .clone()
            .for_each(|read| top.protect(&read.path.0, false));
        for path in evidence(subject).iter().filter(|_| is_step) {
            top.protect(&path.0, false);
        }
        top
    });
    let mut trials = Trials {
        tops: &tops.collect::<Vec<_>>(),
        judges,
        secrets,
        rulings: reports.iter().map(Ruling::of).collect(),
        effort: 0,
        is_cut_short: false,
    };

    // From the top down, since most of a resource goes in a few large pieces.
    let mut unread: Vec<_> = trials.tops.iter().flat_map(Part::unread).collect();
    while !unread.is_empty() {
        let needed = trials.cut(&unread, Cut::Dropped);
        unread = needed.into_iter().flat_map(Part::unread).collect();
    }
    if trials.is_cut_short {
        return Err(TrimError::TooSlow(name.into()));
    }
    let values = trials.tops.iter().flat_map(Part::values);
    let private: Vec<_> = values
        .filter(|part| part.may_be_private(secrets, read_clock))
        .collect();
    let not_empty = trials.cut(&private, Cut::Emptied);
    trials.cut(&not_empty, Cut::Redacted);
    Ok(trials.remains())
}

fn judge(subjects: &[Value], judges: &[Judge], explain: bool) -> Vec<Report> {
    let run = |(check, now): Judge, subjects: &[Value]| {
        let subjects: Vec<_> = subjects.iter().map(Resource::bare).collect();
        let options = Options::at(now);
        check.run(&subjects, Options { explain, ..options })
    };
    let mut reports: Vec<_> = judges.iter().map(|&it| run(it, subjects)).collect();
    // A suite runs the script even on a resource that is being deleted.
    let source = reports[0].outcome.verdict().map(|verdict| verdict.source);
    if let (Some(Source::PendingDeletion), Some(&as_case)) = (source, judges.get(1)) {
        let mut living = subjects[0].clone();
        living["metadata"]["deletionTimestamp"].take();
        reports.push(run(as_case, &[living]));
    }
    reports
}

struct Trials<'a> {
    tops: &'a [Part<'a>],
    judges: &'a [Judge<'a>],
    secrets: &'a BTreeSet<String>,
    /// Those on the whole resources.
    rulings: Vec<Ruling>,
    effort: u64,
    is_cut_short: bool,
}

impl<'a> Trials<'a> {
    /// Makes a cut in as many of the parts as it can, and gives the others.
    fn cut(&mut self, parts: &[&'a Part<'a>], cut: Cut) -> Vec<&'a Part<'a>> {
        self.is_cut_short |= !parts.is_empty() && self.effort > MAX_EFFORT;
        if parts.is_empty() || self.is_cut_short {
            return Vec::new();
        }
        parts.iter().for_each(|part| part.cut.set(Some(cut)));
        if self.is_judged_as_before() {
            return Vec::new();
        }
        parts.iter().for_each(|part| part.cut.set(None));
        if parts.len() == 1 {
            return parts.into();
        }
        let (first, second) = parts.split_at(parts.len() / 2);
        [self.cut(first, cut), self.cut(second, cut)].concat()
    }

    fn is_judged_as_before(&mut self) -> bool {
        let remains = self.remains();
        let load: u64 = remains.iter().map(weight).sum();
        let reports = judge(&remains, self.judges, false);
        self.effort += reports.iter().map(|it| it.effort + load).sum::<u64>();
        let mut pairs = reports.iter().zip(&self.rulings);
        pairs.all(|(report, ruling)| Ruling::of(report) == *ruling)
    }

    fn remains(&self) -> Vec<Value> {
        let tops = self.tops.iter();
        tops.map(|top| top.remains(self.secrets)).collect()
    }
}
