//! Gathers what a draft is made from: resources, recordings, cases and a CRD.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use healthpad_argo::draft::{self, Example, Label, code, names};
use healthpad_check::recording::{Recording, Stage};
use healthpad_check::schema::{Schema, is_crd};
use healthpad_check::suite::{Case, Suite};
use healthpad_check::{Files, Status, join};
use healthpad_document::Workspace;
use healthpad_manifest::prose::counted;
use healthpad_manifest::{Diagnostic, Identity, TextFile};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::replay::marks;
use crate::resources::{Resources, copyable};
use crate::{Ide, Schemas};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drafted {
    pub script: String,
    /// Sentences on where it falls short, what it guessed, and what it left out.
    pub guesses: Vec<String>,
    /// So many of them, from the first, say where it falls short.
    pub shortfalls: usize,
}

/// A file, and what the user has said of it.
struct Source {
    read: Resources,
    /// What sentences call it.
    name: String,
    /// Those of a suite for its first resource.
    cases: Vec<Case>,
    /// By the position of a step.
    marks: BTreeMap<usize, Status>,
}

#[derive(Default)]
struct Evidence<'a> {
    examples: Vec<Example<'a>>,
    notes: Vec<String>,
}

impl Ide {
    /// From the resources and recordings in some files, and the cases of the suite in a folder.
    /// It is for the kind of the first case or resource or, without any, of the CRD among them.
    pub fn draft_for(
        self,
        files: &[TextFile],
        suite: Option<(&dyn Files, &Path)>,
        schemas: &Schemas,
    ) -> Result<Drafted, Diagnostic> {
        let mut sources = Vec::new();
        if let Some((tree, folder)) = suite {
            let file = tree.open(&folder.join(Workspace::SUITE))?;
            let suite = Suite::parse(file.text()).map_err(|error| error.in_file(file.name()))?;
            for case in suite.cases {
                let read = Resources::read(tree.open(&join(folder, &case.input_path))?);
                sources.push(Source::new(read, case.input_path.clone(), vec![case]));
            }
        }
        let loose = files.iter().map(|file| Resources::read(file.clone()));
        sources.extend(
            loose.map(|read| Source::new(read.clone(), read.file.name().into(), Vec::new())),
        );
        for Source { read, .. } in &sources {
            let in_file = |error: Diagnostic| error.in_file(read.file.name());
            read.shown().map_err(in_file)?;
        }

        let evidence = Evidence::of(&sources);
        let resources = || evidence.examples.iter().map(|example| example.resource);
        let is_definition =
            |example: &&Example| example.label.is_none() && is_crd(example.resource);
        let subject = evidence.examples.iter().find(|it| !is_definition(it));
        let defined = |subject: &Value| {
            let mut files = files.iter().filter(|_| resources().any(is_crd));
            files.find_map(|file| Schema::of(file.text(), subject).ok())
        };
        match subject.map(|example| example.resource) {
            Some(subject) => {
                let schema = schemas.of(subject)?.or_else(|| defined(subject));
                Ok(evidence.draft(Identity::of(subject), schema, true))
            }
            None => for_definition(resources().next(), evidence.notes.clone()),
        }
    }

    /// From all of a workspace, for the kind on show or, while that is blank, for the CRD.
    pub fn draft(self, workspace: &Workspace) -> Result<Drafted, Diagnostic> {
        let (shown, schemas) = (workspace.shown_resource(), Schemas::kept_in(workspace));
        if !workspace.has_text(shown) && workspace.has_text(Workspace::CRD) {
            return self.draft_for(&[workspace.text_file(Workspace::CRD)], None, &schemas);
        }
        let read = Resources::on_show(workspace);
        let subject = read.shown()?;

        let suite = Suite::parse_draft(&workspace.text(Workspace::SUITE));
        let mut cases = BTreeMap::<_, Vec<_>>::new();
        for (id, case) in workspace.all_cases(suite.clone().unwrap_or_default().cases) {
            cases.entry(id.file).or_default().push(case);
        }
        let mut sources = Vec::new();
        for (name, cases) in cases
            .into_iter()
            .filter(|(name, _)| workspace.has_text(name))
        {
            let read = Resources::of(workspace, &name);
            let short = name.strip_prefix("testdata/").unwrap_or(&name).into();
            let source = Source {
                marks: marks(workspace, &read),
                ..Source::new(read, short, cases)
            };
            sources.insert(if name == shown { 0 } else { sources.len() }, source);
        }
        let mut evidence = Evidence::of(&sources);
        if let Err(error) = suite {
            evidence.notes.push(format!(
                "The suite cannot be read, so its statuses are left out: {error}"
            ));
        }
        // Among resources that look equally well, the first is the model of health.
        evidence
            .examples
            .sort_by_key(|example| !std::ptr::eq(example.resource, subject));
        match evidence
            .examples
            .first()
            .is_some_and(|it| it.label.is_none())
            && is_crd(subject)
        {
            true => for_definition(Some(subject), evidence.notes),
            false => Ok(evidence.draft(Identity::of(subject), schemas.if_any(subject), false)),
        }
    }
}

fn for_definition(definition: Option<&Value>, notes: Vec<String>) -> Result<Drafted, Diagnostic> {
    let schema = definition.and_then(Schema::stored);
    let schema = schema
        .ok_or_else(|| Diagnostic::new("There is no resource, and no CRD with a version."))?;
    let subject = Identity {
        kind: schema.kind.clone(),
        ..Identity::default()
    };
    let examples = Vec::new();
    Ok(Evidence { examples, notes }.draft(subject, Some(schema), false))
}

impl Source {
    fn new(read: Resources, name: String, mut cases: Vec<Case>) -> Source {
        cases.retain(|case| case.is_recorded);
        Source {
            read,
            name,
            cases,
            marks: BTreeMap::new(),
        }
    }
}

impl<'a> Evidence<'a> {
    fn of(sources: &'a [Source]) -> Evidence<'a> {
        let (mut evidence, mut unreadable) = (Evidence::default(), Vec::new());
        for source in sources {
            let Resources { items, file, .. } = &source.read;
            let mut leave_out = |cause: &Diagnostic| {
                let line = cause.line().map(|line| format!("line {line} of "));
                unreadable.push(line.unwrap_or_default() + &code(&source.name));
            };
            if let Some(recording) = Recording::of(items, file.text()) {
                recording
                    .left_out
                    .iter()
                    .for_each(|(_, cause)| leave_out(cause));
                evidence.add_steps(source, &recording);
                continue;
            }
            for (position, item) in items.iter().enumerate() {
                match copyable(item) {
                    Ok(resource) => evidence.add(source, position, resource),
                    Err(cause) => leave_out(&cause),
                }
            }
        }
        if !unreadable.is_empty() {
            let places = names(&unreadable);
            evidence.notes.push(format!(
                "Left out, as broken, cut off or too large: {places}."
            ));
        }
        evidence
    }

    fn add(&mut self, source: &Source, position: usize, resource: &'a Value) {
        let name = code(&source.name);
        let mut labels = Vec::new();
        for Case { expected, .. } in source.cases.iter().filter(|_| position == 0) {
            match Status::named(&expected.status) {
                Some(status) => labels.push(Some(Label {
                    status,
                    message: Some(expected.message.clone()),
                    is_inferred: false,
                })),
                None => self.notes.push(format!(
                    "The draft fails {name}, which expects {}: that is none of the six statuses.",
                    code(format!("\"{}\"", expected.status))
                )),
            }
        }
        labels.extend(labels.is_empty().then_some(None));
        self.examples
            .extend(labels.into_iter().map(|label| Example {
                name: name.clone(),
                resource,
                label,
            }));
    }

    fn add_steps(&mut self, source: &Source, recording: &Recording<'a>) {
        let mut inferred = Vec::new();
        for object in &recording.objects {
            let whose = match recording.objects.len() {
                1 => code(&source.name),
                _ => code(&object.identity),
            };
            for step in &object.steps {
                let mark = source.marks.get(&step.item).copied();
                // Argo CD runs no script on what is being deleted.
                if step.stage == Stage::Deleted || copyable(&source.read.items[step.item]).is_err()
                {
                    continue;
                }
                let name = format!("step {} of {whose}", step.number);
                if mark.is_none() {
                    let number = match recording.objects.len() {
                        1 => step.number.to_string(),
                        _ => format!("{} of {whose}", step.number),
                    };
                    inferred.push((step.stage, number));
                }
                let label = mark.or(step.stage.status()).map(|status| Label {
                    status,
                    message: None,
                    is_inferred: mark.is_none(),
                });
                let resource = step.value;
                self.examples.push(Example {
                    name,
                    resource,
                    label,
                });
            }
        }
        for (stage, done, status) in [
            (Stage::Settled, "settled", "Healthy"),
            (Stage::Failed, "failed", "Degraded"),
        ] {
            let own = inferred.iter().filter(|(own, _)| *own == stage);
            let numbers: Vec<_> = own.map(|(_, number)| number.clone()).collect();
            if !numbers.is_empty() {
                let (file, steps) = (code(&source.name), names(&numbers));
                let noun = if numbers.len() == 1 { "step" } else { "steps" };
                self.notes.push(format!(
                    "{file} seems to have {done} at {noun} {steps}. It is taken for {status} there, \
                     and for Progressing on the way."
                ));
            }
        }
    }

    /// With `keeps_cases`, a suite may be for several kinds, as that of a wildcard's script is.
    fn draft(&self, subject: Identity, schema: Option<Schema>, keeps_cases: bool) -> Drafted {
        let (mut examples, mut others, mut left_out) = (Vec::new(), Vec::new(), 0);
        let mut named = HashSet::new();
        for example in &self.examples {
            let kind = Identity::of(example.resource).group_kind();
            let is_case = example
                .label
                .as_ref()
                .is_some_and(|it| it.message.is_some());
            if kind == subject.group_kind() || keeps_cases && is_case {
                examples.push(example);
            } else if !is_crd(example.resource) {
                left_out += 1;
                others.extend(named.insert(kind.clone()).then(|| code(kind)));
            }
        }
        let draft = draft::draft(&subject.kind, examples, schema.as_ref());
        let (shortfalls, mut guesses) = (draft.shortfalls.len(), draft.shortfalls);
        guesses.extend(self.notes.iter().cloned());
        if left_out > 0 {
            let (count, kinds) = (counted(left_out, "resource"), names(&others));
            let own = code(subject.group_kind());
            guesses.push(format!(
                "It is for {own}, and leaves out {count} of {kinds}."
            ));
        }
        guesses.extend(draft.guesses);
        Drafted {
            script: draft.script,
            guesses,
            shortfalls,
        }
    }
}
