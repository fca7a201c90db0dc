//! What searches start from, and what-if.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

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
    pub is_cut: bool,
    /// How many resources were unreadable or too large.
    pub left_out: usize,
}

/// One check, with inputs that are all for it.
pub(crate) struct Start<'a> {
    pub check: Box<dyn Check + 'a>,
    pub inputs: Vec<Input>,
    pub warnings: Vec<Diagnostic>,
    pub now: i64,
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
    /// With the files' resources of the first kind that the check is for, or else a blank one.
    pub(crate) fn start<'a>(
        self,
        setup: &'a Setup,
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<Start<'a>, Diagnostic> {
        let (check, warnings) = self.load_sound(setup, files)?;
        let mut inputs = Inputs::of_files(setup.system, &[&*check], files, schemas)?;
        if files.is_empty() {
            inputs.add_blanks(setup.system, &[&*check], kind_of(setup), schemas);
            let names: Vec<_> = check.entries().into_iter().map(|(name, _)| name).collect();
            if inputs.list.len() > 1 && inputs.list[0].others.is_empty() {
                let file = setup.check.as_ref().or(setup.configuration.last());
                let message = format!("This has {} checks.", names.len());
                let hint = format!("Pick one with a resource, or as in `--key {}`.", names[0]);
                return Err(file
                    .cloned()
                    .unwrap_or_default()
                    .error(None, message)
                    .with_hint(hint));
            }
        }
        Ok(Start {
            inputs: inputs.for_one(&*check)?,
            check,
            warnings,
            now: setup.now,
        })
    }

    /// The same for the check on show and the workspace's resources. None if it cannot be read.
    pub(crate) fn start_on_show(self, question: &Question) -> Option<Start<'static>> {
        let setup = question.bare()?;
        let check = self.load_bare(&setup).ok()?;
        let inputs = self.inputs_on_show(question, setup.system, &[&*check]);
        Some(Start {
            inputs: inputs.for_one(&*check).ok()?,
            check,
            warnings: Vec::new(),
            now: setup.now,
        })
    }

    /// The workspace's resources that a system's check is for. Blank ones if it is for none.
    pub(crate) fn inputs_on_show(
        self,
        question: &Question,
        system: &'static SystemInfo,
        checks: &[&dyn Check],
    ) -> Inputs {
        let workspace = &question.workspace;
        let (schemas, mut inputs) = (Schemas::kept_in(workspace), Inputs::default());
        for name in workspace
            .resource_names()
            .filter(|name| workspace.has_text(name))
        {
            let read = Resources::of(workspace, name);
            for group in read.groups(system, self.judged_by(system, question, &read)) {
                let is_added = are_copyable(&read.items[group.clone()])
                    && inputs
                        .add_group(system, checks, (&read, group), &schemas)
                        .is_ok();
                inputs.left_out += usize::from(!is_added);
            }
        }
        let is_judged = |it: &Input| {
            checks
                .iter()
                .any(|check| check.entry_for(&it.resource).is_ok())
        };
        if !inputs.list.iter().any(is_judged) {
            let kind = Some(workspace.folder()).filter(|folder| folder.contains('/'));
            inputs.add_blanks(system, checks, kind, &schemas);
        }
        inputs
    }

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
        are_copyable(group).then_some(())?;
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

/// What a check is for, going by its key or by its folder.
pub(crate) fn kind_of(setup: &Setup) -> Option<String> {
    let of_folder = || kind_in(setup.check.as_ref()?.name().rsplit_once(['/', '\\'])?.0);
    setup.kind.clone().or_else(of_folder)
}

/// The `group/Kind` that a folder's path ends in, as Argo CD's own do.
pub fn kind_in(folder: &str) -> Option<String> {
    let mut names = folder
        .rsplit(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."));
    let (kind, group) = (names.next()?, names.next()?);
    let is_kind = kind.starts_with(|it: char| it.is_ascii_uppercase() || it == '_')
        && kind
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
    let is_group = (group.contains('.') && !group.starts_with('.')
        || names.next() == Some("resource_customizations"))
        && group
            .chars()
            .all(|it| matches!(it, 'a'..='z' | '0'..='9' | '.' | '-' | '_'));
    (is_kind && is_group).then(|| format!("{group}/{kind}"))
}

impl Inputs {
    pub fn of_files(
        system: &SystemInfo,
        checks: &[&dyn Check],
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<Inputs, Diagnostic> {
        let mut inputs = Inputs::default();
        for file in files {
            let read = Resources::read(file.clone());
            for group in read.groups(system, 0..read.items.len()) {
                inputs.add_group(system, checks, (&read, group), schemas)?;
            }
        }
        Ok(inputs)
    }

    fn add_group(
        &mut self,
        system: &SystemInfo,
        checks: &[&dyn Check],
        (read, group): (&Resources, Range<usize>),
        schemas: &Schemas,
    ) -> Result<(), Diagnostic> {
        let item = (group.len() < read.items.len()).then_some(group.start);
        let subjects = subjects::written(&read.items[group], &read.file)?;
        self.add(system, checks, &subjects, (&read.file, item), schemas)
    }

    /// One for each entry of the checks, unless `kind` or a CRD says which is meant.
    pub fn add_blanks(
        &mut self,
        system: &SystemInfo,
        checks: &[&dyn Check],
        kind: Option<String>,
        schemas: &Schemas,
    ) {
        let mut own = Vec::new();
        for subject in checks.iter().flat_map(|check| check.subjects()) {
            own.extend((!own.contains(&subject)).then_some(subject));
        }
        let named = Input::blank(kind.as_deref(), schemas.sole(kind.as_deref()));
        let is_named = (kind.is_some() || named.schema.is_some())
            && checks
                .iter()
                .all(|check| check.entry_for(&named.resource).is_ok());
        if system.features.judges_together && !own.is_empty() {
            let subjects: Vec<_> = own.iter().map(Resource::bare).collect();
            _ = self.add(
                system,
                checks,
                &subjects,
                (&TextFile::default(), None),
                schemas,
            );
        } else if is_named || own.is_empty() {
            self.list.push(named);
        } else {
            self.list.extend(own.into_iter().map(|resource| Input {
                schema: schemas.if_any(&resource),
                resource,
                ..Input::blank(None, None)
            }));
        }
    }

    /// Those of the same entry as the first that the check is for.
    fn for_one(mut self, check: &dyn Check) -> Result<Vec<Input>, Diagnostic> {
        let entry = |input: &Input| check.entry_for(&input.resource);
        let first = self.list.iter().map(entry).reduce(Result::or);
        let first = first.unwrap_or_else(|| Err(Diagnostic::new(NO_RESOURCE)))?;
        self.list
            .retain(|input| entry(input).as_ref() == Ok(&first));
        Ok(self.list)
    }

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
