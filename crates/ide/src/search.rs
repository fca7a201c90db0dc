//! What-if and compare: the features that start from resources and their CRD.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use healthpad_check::compare::{Comparison, Side, compare};
use healthpad_check::subjects::{self, Item};
use healthpad_check::what_if::WhatIf;
use healthpad_check::{Check, Input, Options, Source, SystemInfo};
use healthpad_manifest::{Diagnostic, Document, Identity, NO_RESOURCE, Resource, TextFile};

use crate::resources::{Resources, copyable, groups};
use crate::{Ide, Question, Schemas, Setup};

/// Of resources that are judged together, how many are varied, one at a time.
const MOST_VARIED: usize = 4;

/// What searches start from.
#[derive(Default)]
pub(crate) struct Inputs {
    pub list: Vec<Input>,
    is_cut: bool,
}

/// What what-if makes of the resources behind one verdict.
pub struct Searched {
    pub file: TextFile,
    pub subject: Identity,
    /// The error says why nothing of the user's check runs on them.
    pub found: Result<WhatIf, Diagnostic>,
    /// For a verdict of Healthy that kstatus disputes.
    pub second_opinion: Option<String>,
}

impl Ide {
    /// The check's warnings and, for each verdict on the files, the states in which it goes wrong.
    pub fn what_if_each<'a>(
        self,
        setup: &'a Setup,
        files: &'a [TextFile],
        schemas: &'a Schemas,
    ) -> Result<
        (
            Vec<Diagnostic>,
            impl Iterator<Item = Result<Searched, Diagnostic>> + 'a,
        ),
        Diagnostic,
    > {
        let (check, warnings) = self.load_sound(setup, files)?;
        let groups = groups(setup.system, &*check, files);
        let search = move |(file, group): (&TextFile, Vec<Item>)| {
            let first = group.iter().flatten().next().map(Document::value);
            let (subject, found) = match first.map(|first| (first, check.entry_for(first))) {
                Some((first, Err(cause))) => (Identity::of(first), Err(cause)),
                _ => what_if(setup, &*check, &group, file, schemas)
                    .map(|(subject, found)| (subject, Ok(found)))?,
            };
            let file = file.clone();
            Ok(Searched {
                file,
                subject,
                second_opinion: (found.as_ref().ok())
                    .and_then(|_| crate::replay::opinion_by(setup, &*check, &group)),
                found,
            })
        };
        Ok((warnings, groups.map(search)))
    }

    /// None if a text cannot be read or the system refuses the check, which the verdict says.
    pub fn what_if(self, question: &Question) -> Option<WhatIf> {
        let (setup, read) = (question.bare()?, Resources::on_show(&question.workspace));
        let group = &read.items[read.subjects(setup.system)];
        group
            .iter()
            .try_for_each(|item| copyable(item).map(drop))
            .ok()?;
        let (check, schemas) = (
            self.load_bare(&setup).ok()?,
            Schemas::kept_in(&question.workspace),
        );
        Some(
            what_if(&setup, &*check, group, &read.file, &schemas)
                .ok()?
                .1,
        )
    }

    /// The new check's warnings, and the comparison on the files' resources and what is derived from them.
    pub fn compare_files(
        self,
        setups: [&Setup; 2],
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<(Vec<Diagnostic>, Comparison), Diagnostic> {
        let (pair, warnings) = Pair::load(self, setups, files)?;
        let mut inputs = Inputs::default();
        for file in files {
            let read = Resources::read(file.clone());
            for group in read.groups(setups[0].system, 0..read.items.len()) {
                pair.add(&mut inputs, &read, group, schemas)?;
            }
        }
        Ok((warnings, pair.compare(inputs)))
    }

    /// The pinned check against the present one, on every resource that it is for. None if one of
    /// the two cannot be read.
    pub fn compare(self, question: &Question) -> Option<Comparison> {
        let (workspace, after) = (&question.workspace, question.bare()?);
        let before = Setup {
            check: Some(workspace.text_file(&workspace.pinned_file())),
            ..after.clone()
        };
        let (pair, _) = Pair::load(self, [&before, &after], &[]).ok()?;
        let (schemas, mut inputs, mut left_out) =
            (Schemas::kept_in(workspace), Inputs::default(), 0);
        for name in workspace
            .resource_names()
            .filter(|name| workspace.has_text(name))
        {
            let read = Resources::of(workspace, name);
            for group in read.groups(after.system, self.judged_by(after.system, question, &read)) {
                let is_small = read.items[group.clone()]
                    .iter()
                    .all(|item| copyable(item).is_ok());
                left_out += usize::from(
                    !is_small || pair.add(&mut inputs, &read, group, &schemas).is_err(),
                );
            }
        }
        Some(Comparison {
            left_out,
            ..pair.compare(inputs)
        })
    }
}

fn what_if(
    setup: &Setup,
    check: &dyn Check,
    group: &[Item],
    file: &TextFile,
    schemas: &Schemas,
) -> Result<(Identity, WhatIf), Diagnostic> {
    let subjects = subjects::written(group, file)?;
    let own = subjects.first().map(|first| first.identity());
    // A script's own errors are findings, and running one for its subject would double a slow run.
    let subject = match setup.system.runs_lua() {
        true => own,
        false => subject_of(setup, check, &subjects)?.or(own),
    };
    let mut inputs = Inputs::default();
    inputs.add(setup.system, &[check], &subjects, (file, None), schemas)?;
    let mut found = WhatIf::of(check, &inputs.list, setup.now);
    found.is_cut |= inputs.is_cut;
    Ok((subject.unwrap_or_default(), found))
}

/// What the verdict is on. Fails for a check that the system refuses, which leaves nothing to search.
fn subject_of(
    setup: &Setup,
    check: &dyn Check,
    subjects: &[Resource],
) -> Result<Option<Identity>, Diagnostic> {
    let report = check.run(subjects, Options::at(setup.now));
    let is_rejected = report
        .outcome
        .verdict()
        .is_some_and(|verdict| verdict.source == Source::Rejection);
    let cause = report.errors().next().filter(|_| is_rejected).cloned();
    cause.map_or(Ok(report.subject), Err)
}

impl Inputs {
    /// Adds the subjects of one verdict. `place` is their file, and the position of one among several.
    pub fn add(
        &mut self,
        system: &SystemInfo,
        checks: &[&dyn Check],
        subjects: &[Resource],
        (file, item): (&TextFile, Option<usize>),
        schemas: &Schemas,
    ) -> Result<(), Diagnostic> {
        let input = |subject: &Resource, others, schema| Input {
            file: file.name().into(),
            item,
            resource: subject.value.clone(),
            others,
            schema,
        };
        match subjects {
            [] => return Err(Diagnostic::new(NO_RESOURCE).in_file(file.name())),
            [only] if !system.features.judges_together => {
                self.list
                    .push(input(only, Vec::new(), schemas.of(only.value)?));
                return Ok(());
            }
            _ => {}
        }
        let mut varied: BTreeSet<_> = checks
            .iter()
            .flat_map(|check| check.looks_at(subjects))
            .collect();
        // Without a rule that reads any, the file as given still has a verdict.
        varied.extend(varied.is_empty().then_some(0));
        let all: Vec<_> = subjects
            .iter()
            .map(|subject| Rc::new(subject.value.clone()))
            .collect();
        self.is_cut |= varied.len() > MOST_VARIED;
        for at in varied.into_iter().take(MOST_VARIED) {
            let others = [&all[..at], &all[at + 1..]].concat();
            self.list.push(input(
                &subjects[at],
                others,
                schemas.if_any(subjects[at].value),
            ));
        }
        Ok(())
    }
}

/// The two checks of a comparison.
struct Pair<'a> {
    setups: [&'a Setup; 2],
    checks: [Box<dyn Check + 'a>; 2],
}

impl<'a> Pair<'a> {
    fn load(
        ide: Ide,
        setups: [&'a Setup; 2],
        files: &[TextFile],
    ) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let [before, after] = setups.map(|setup| setup.system);
        if before.features.judges_together != after.features.judges_together {
            let (name, file) = (before.name, setups[1].check.clone().unwrap_or_default());
            return Err(file.error(None, format!(
                "{name} and {} cannot be compared: one judges each resource, and the other all together.",
                after.name
            )));
        }
        let (old, _) = ide.load_sound(setups[0], files)?;
        let (new, warnings) = ide.load_sound(setups[1], files)?;
        let checks = [old, new];
        Ok((Pair { setups, checks }, warnings))
    }

    fn add(
        &self,
        inputs: &mut Inputs,
        read: &Resources,
        group: Range<usize>,
        schemas: &Schemas,
    ) -> Result<(), Diagnostic> {
        let item = (group.len() < read.items.len()).then_some(group.start);
        let subjects = subjects::written(&read.items[group], &read.file)?;
        let checks = self.checks.each_ref().map(|check| &**check);
        inputs.add(
            self.setups[0].system,
            &checks,
            &subjects,
            (&read.file, item),
            schemas,
        )
    }

    fn compare(&self, inputs: Inputs) -> Comparison {
        let [before, after] = [0, 1].map(|at| Side {
            system: self.setups[at].system,
            check: &*self.checks[at],
        });
        let mut comparison = compare(before, after, &inputs.list, self.setups[1].now);
        comparison.is_cut |= inputs.is_cut;
        comparison
    }
}
