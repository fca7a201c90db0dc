//! The states of a resource in which a check goes wrong.

use healthpad_check::subjects::{self, Item};
use healthpad_check::what_if::WhatIf;
use healthpad_check::{Check, Options, Source};
use healthpad_manifest::{Diagnostic, Document, Identity, Resource, TextFile};

use super::Inputs;
use crate::resources::{Resources, are_copyable, groups};
use crate::{Ide, Question, Schemas, Setup};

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
