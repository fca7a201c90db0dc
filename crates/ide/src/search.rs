//! What searches start from.

mod what_if;

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use healthpad_check::{Check, Input, SystemInfo, subjects};
use healthpad_manifest::{Diagnostic, NO_RESOURCE, Resource, TextFile};

use crate::resources::{Resources, are_copyable};
use crate::{Ide, Question, Schemas, Setup};

pub use what_if::Searched;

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
