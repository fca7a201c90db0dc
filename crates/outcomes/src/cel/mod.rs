//! A table as another system's check.

mod layout;
mod terms;
mod writer;

use std::collections::BTreeSet;

use healthpad_check::Status;
use healthpad_manifest::{Identity, to_inline_yaml};

use crate::logic::{Atom, Choice, Condition, Kind, Solver, Term};
use crate::{Ending, Refusal, Table};
use layout::Code;
use writer::{Dialect, Writer};

/// Longer expressions are of no use to a reader.
const MAX_CHARACTERS: usize = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Flux,
    Eno,
    Ocm,
}

/// What a translation is for.
pub struct Subject {
    pub api_version: String,
    pub identity: Identity,
}

impl Target {
    pub const ALL: [Target; 3] = [Target::Flux, Target::Eno, Target::Ocm];

    /// That of its system.
    pub fn id(self) -> &'static str {
        ["flux", "eno", "ocm"][self as usize]
    }

    /// What its check says in the place of one of Argo CD's statuses.
    pub fn meaning(self, status: Status) -> Status {
        match status {
            Status::Healthy => status,
            Status::Degraded if self != Target::Eno => status,
            _ => Status::Progressing,
        }
    }

    fn dialect(self) -> Dialect {
        Dialect {
            object: [None, Some("self"), Some("object")][self as usize],
            has_optionals: self != Target::Eno,
            mixes_types: self == Target::Flux,
        }
    }
}

struct Translator<'a> {
    table: &'a Table,
    dialect: Dialect,
    solver: Solver,
    /// What the system takes for granted.
    given: Vec<Condition>,
}

impl Table {
    /// The YAML of a check that gives each resource the [`Target::meaning`] of its row's status.
    ///
    /// Flux gets an entry for each subject, and OCM a manifest for the first. There is at least one.
    pub fn translate(&self, target: Target, subjects: &[Subject]) -> Result<String, Refusal> {
        let dialect = target.dialect();
        let top = self
            .top_fields()
            .into_iter()
            .filter(|name| dialect.is_given(name));
        let is_set =
            |name: String| Condition::of(Atom::Set(Term::new(Kind::Resource).field(&name)));
        let given = top.map(is_set).collect();
        let mut translator = Translator {
            table: self,
            dialect,
            solver: Solver::default(),
            given,
        };
        let text = match target {
            Target::Flux => translator.flux(subjects)?,
            Target::Eno => entry(
                "",
                "eno.azure.io/readiness:",
                &translator.when(Status::Healthy, &[])?.1,
            ),
            Target::Ocm => translator.ocm(&subjects[0])?,
        };
        match text.len() > MAX_CHARACTERS * subjects.len() || translator.solver.is_spent() {
            true => Err(Refusal::too_large(self.first_line())),
            false => Ok(text),
        }
    }

    /// The line to blame for what is true of the whole.
    pub(crate) fn first_line(&self) -> u32 {
        self.rows[0].lines.first().copied().unwrap_or(1)
    }

    /// Those that it reads, such as `status`.
    pub fn top_fields(&self) -> BTreeSet<String> {
        fn collect(term: &Term, names: &mut BTreeSet<String>) {
            match &**term {
                Kind::Field(parent, name) if **parent == Kind::Resource => {
                    names.insert(name.to_string());
                }
                _ => term
                    .operands()
                    .into_iter()
                    .for_each(|operand| collect(operand, names)),
            }
        }
        let mut names = BTreeSet::new();
        for row in &self.rows {
            row.condition.find::<()>(&mut |atom| {
                atom.terms()
                    .into_iter()
                    .for_each(|term| collect(term, &mut names));
                None
            });
        }
        names
    }
}

impl Translator<'_> {
    /// When the status is this one, where none of the tests `before` has held.
    fn when(
        &mut self,
        status: Status,
        before: &[&Condition],
    ) -> Result<(Condition, Code), Refusal> {
        let holds = |endings: &Choice<Ending>| {
            endings.holds(|ending| Condition::always(ending.status == status))
        };
        let ways = [holds(&self.table.as_choice()), holds(&self.table.endings)];
        let written = ways.map(|way| self.write(&way, before));
        let length = |written: &Result<(Condition, Code), _>| {
            written
                .as_ref()
                .map_or(usize::MAX, |(_, code)| code.flat().len())
        };
        written
            .into_iter()
            .min_by_key(length)
            .expect("there are two")
    }

    fn write(
        &mut self,
        condition: &Condition,
        before: &[&Condition],
    ) -> Result<(Condition, Code), Refusal> {
        let given = self
            .given
            .iter()
            .cloned()
            .chain(before.iter().map(|test| test.not()));
        let condition = self.solver.simplify(&Vec::from_iter(given), condition);
        match self.code(&condition) {
            Ok(code) => Ok((condition, code)),
            Err(lack) => {
                let row = self
                    .table
                    .rows
                    .iter()
                    .find(|row| self.code(&row.condition).is_err());
                let line = row.and_then(|row| row.lines.first()).copied().unwrap_or(1);
                Err(Refusal::at(
                    line,
                    format!("for the test that leads here, CEL lacks {lack}"),
                ))
            }
        }
    }

    fn code(&mut self, condition: &Condition) -> Result<Code, &'static str> {
        if condition.size() > MAX_CHARACTERS {
            return Err("a short enough way to say it");
        }
        let mut writer = Writer {
            dialect: self.dialect,
            table: self.table,
            solver: &mut self.solver,
            known: Vec::new(),
            items: Vec::new(),
            minds_null: false,
            lack: None,
        };
        let code = writer.test(condition);
        writer.lack.map_or(Ok(code), Err)
    }

    /// Flux tries `inProgress`, `failed` and `current` in turn, so each can rely on those before it.
    fn flux(&mut self, subjects: &[Subject]) -> Result<String, Refusal> {
        let rows = self.table.rows.iter();
        let waiting =
            rows.take_while(|row| Target::Flux.meaning(row.ending.status) == Status::Progressing);
        let waiting = Condition::join(false, waiting.map(|row| row.condition.clone()));
        let plain = self.flux_expressions(&Condition::always(false))?;
        let early = self.flux_expressions(&waiting).ok();
        let expressions = early
            .filter(|early| early.len() < plain.len())
            .unwrap_or(plain);
        let entries = subjects.iter().map(
            |Subject {
                 api_version,
                 identity,
             }| {
                // Without a kind, an entry is for its whole group.
                let kind = Some(&identity.kind).filter(|kind| !kind.is_empty());
                let kind = kind.map_or(String::new(), |kind| format!("  kind: {}\n", scalar(kind)));
                format!("- apiVersion: {}\n{kind}{expressions}", scalar(api_version))
            },
        );
        // That Flux fails without a status is a stated difference, and so needs no warning.
        let waiver = match self.table.top_fields().contains("status") {
            true => "# healthpad: ignore no-status\n",
            false => "",
        };
        Ok(format!(
            "{waiver}healthCheckExprs:\n{}",
            String::from_iter(entries)
        ))
    }

    fn flux_expressions(&mut self, waiting: &Condition) -> Result<String, Refusal> {
        let waits = self.write(waiting, &[])?;
        let failed = self.when(Status::Degraded, &[&waits.0])?;
        let mut current = self.when(Status::Healthy, &[&waits.0, &failed.0])?;
        // As no more than "it has not failed", it would tell a reviewer nothing.
        if current
            .0
            .find(&mut |atom| matches!(atom, Atom::Equal(..)).then_some(()))
            .is_none()
        {
            current = self.when(Status::Healthy, &[&waits.0])?;
        }
        let optional = [("inProgress:", waits), ("failed:", failed)].into_iter();
        let all = optional
            .filter(|(_, (when, _))| !when.is(false))
            .chain([("current:", current)]);
        Ok(all
            .map(|(key, (_, code))| entry("  ", key, &code))
            .collect())
    }

    fn ocm(&mut self, subject: &Subject) -> Result<String, Refusal> {
        let Identity {
            group,
            kind,
            namespace,
            name,
        } = &subject.identity;
        let [resource, api_version, group, kind, name] =
            [&plural(kind), &subject.api_version, group, kind, name].map(|text| scalar(text));
        let namespace = match namespace.as_str() {
            "" => String::new(),
            namespace => format!("          namespace: {}\n", scalar(namespace)),
        };
        let mut text = format!(
            "apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  name: {name}
spec:
  workload:
    manifests:
      - apiVersion: {api_version}
        kind: {kind}
        metadata:
          name: {name}
{namespace}  manifestConfigs:
    - resourceIdentifier:
        group: {group}
        resource: {resource}
        namespace: '*'
        name: '*'
      conditionRules:
"
        );
        for (condition, status) in [("Ready", Status::Healthy), ("Degraded", Status::Degraded)] {
            let (when, code) = self.when(status, &[])?;
            if status == Status::Healthy || !when.is(false) {
                text += &format!(
                    "        - condition: {condition}\n          type: CEL\n          celExpressions:\n"
                );
                text += &entry("            ", "-", &code);
            }
        }
        Ok(text)
    }
}

/// A key of a map or the dash of a list, with an expression.
fn entry(indent: &str, key: &str, code: &Code) -> String {
    let lines = code.lines(indent.len() + 2);
    if let [line] = &lines[..]
        && line.starts_with(|c: char| c.is_ascii_lowercase())
        && line.contains('.')
        && !line.contains([':', '#'])
    {
        return format!("{indent}{key} {line}\n");
    }
    let lines: String = lines
        .iter()
        .map(|line| format!("{indent}  {line}\n"))
        .collect();
    format!("{indent}{key} >-\n{lines}")
}

fn scalar(text: &str) -> String {
    to_inline_yaml(&text.into())
}

/// As Kubernetes guesses it.
fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u']))
    {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| kind.ends_with(end)) => kind + "es",
        None => kind + "s",
    }
}
