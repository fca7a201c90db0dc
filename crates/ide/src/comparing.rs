//! Compare: two checks from the command, a check and its pinned copy, or a script and its ports.

use healthpad_argo::config::needs_open_libs;
use healthpad_check::compare::{Comparison, Pair, Side, agree};
use healthpad_check::diff::{Line, hunks};
use healthpad_check::{Check, Progress, SystemInfo};
use healthpad_manifest::{Diagnostic, TextFile};
use serde::{Deserialize, Serialize};

use crate::search::{Inputs, kind_of};
use crate::{Ide, Question, Schemas, Setup};

/// A comparison with its words, so that the page need not hold them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compared {
    pub comparison: Comparison,
    /// How it ended, and all that was not looked at.
    pub summary: String,
    /// The changes in the text. None between two systems.
    pub diff: Vec<Vec<Line>>,
}

impl Ide {
    /// The new check's warnings, and the comparison. Without files it starts from the checks alone.
    pub fn compare_files(
        self,
        setups: [&Setup; 2],
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<(Vec<Diagnostic>, Compared), Diagnostic> {
        let (old, _) = self.load_sound(setups[0], files)?;
        let (new, warnings) = self.load_sound(setups[1], files)?;
        let checks = [&*old, &*new];
        let system = grouping(setups, checks)?;
        let mut inputs = Inputs::of_files(system, &checks, files, schemas)?;
        if files.is_empty() {
            let kind = kind_of(setups[1]).or_else(|| kind_of(setups[0]));
            inputs.add_blanks(system, &checks, kind, schemas);
        }
        Ok((warnings, compared(setups, checks, inputs, &|_, _| ())))
    }

    /// The pinned check against the present one. None if one of the two cannot be read.
    pub fn compare(self, question: &Question, progress: Progress) -> Option<Compared> {
        let (workspace, after) = (&question.workspace, question.bare()?);
        let before = Setup {
            check: Some(workspace.text_file(&workspace.pinned_file())),
            ..after.clone()
        };
        self.compare_on_show(question, [&before, &after], progress)
            .ok()
    }

    /// The script against each other system's check, with that system's id. Of the differences,
    /// only those that no case shows. A pair that cannot be searched is inconclusive.
    pub fn compare_systems(
        self,
        question: &Question,
        progress: Progress,
    ) -> Vec<(String, Compared)> {
        let mut systems = question.workspace.systems_in_use();
        let Some(script) = systems.next().map(|it| question.bare_of(it).in_suite()) else {
            return Vec::new();
        };
        let beside = |system: &'static SystemInfo| {
            let setups = [&script, &question.bare_of(system)];
            let compared = match self.compare_on_show(question, setups, progress) {
                Ok(compared) => compared.beyond_cases(),
                Err(cause) => Compared {
                    summary: format!("Not searched. {}", cause.with_file_name()),
                    ..Compared::default()
                },
            };
            (system.id.into(), compared)
        };
        systems.map(beside).collect()
    }

    fn compare_on_show(
        self,
        question: &Question,
        setups: [&Setup; 2],
        progress: Progress,
    ) -> Result<Compared, Diagnostic> {
        let (old, new) = (self.load_bare(setups[0])?, self.load_bare(setups[1])?);
        let checks = [&*old, &*new];
        let inputs = self.inputs_on_show(question, grouping(setups, checks)?, &checks);
        Ok(compared(setups, checks, inputs, progress))
    }
}

impl Setup {
    /// Whether the user's own script uses a library that is closed to it.
    pub fn lacks_open_libs(&self) -> bool {
        let script = self.check.as_ref().filter(|_| self.system.runs_lua());
        self.open_libs != Some(true) && script.is_some_and(|it| needs_open_libs(it.text()))
    }
}

impl Compared {
    fn beyond_cases(mut self) -> Compared {
        let found = &mut self.comparison;
        let had_any = !found.differences.is_empty();
        found.differences.retain(|it| it.derived.is_some());
        self.summary = match found.differences.is_empty() && had_any {
            true => format!("No other kind of difference. {}", found.notes().join(" ")),
            false => found.summary(),
        };
        self
    }
}

/// The system that says which resources are judged together. Fails if the two do not agree on that.
fn grouping(
    setups: [&Setup; 2],
    checks: [&dyn Check; 2],
) -> Result<&'static SystemInfo, Diagnostic> {
    let [before, after] = setups.map(|setup| setup.system);
    let (each, together) = match [before, after].map(|it| it.features.judges_together) {
        [false, true] => (before, 1),
        [true, false] => (after, 0),
        _ => return Ok(before),
    };
    let refusal = || {
        let (one, other) = (each.name, setups[together].system.name);
        let message = format!(
            "{one} judges each resource and {other} all together, so they can be compared only with one manifest."
        );
        setups[together]
            .check
            .clone()
            .unwrap_or_default()
            .error(None, message)
    };
    (checks[together].subjects().len() == 1)
        .then_some(each)
        .ok_or_else(refusal)
}

pub(crate) fn compared(
    setups: [&Setup; 2],
    checks: [&dyn Check; 2],
    inputs: Inputs,
    progress: Progress,
) -> Compared {
    let systems = setups.map(|setup| setup.system);
    let pair = Pair {
        sides: [0, 1].map(|at| Side {
            system: systems[at],
            check: checks[at],
        }),
        now: setups[1].now,
        agree: &|_, ends| agree(systems, ends),
        progress,
    };
    let mut comparison = pair.compare(&inputs.list);
    comparison.left_out = inputs.left_out;
    comparison.is_cut |= inputs.is_cut;
    comparison.is_exhausted &= !inputs.is_cut;
    let texts = setups.map(|setup| setup.check.as_ref().filter(|_| systems[0] == systems[1]));
    Compared {
        summary: comparison.summary(),
        comparison,
        diff: match texts {
            [Some(before), Some(after)] => hunks(before.text(), after.text()),
            _ => Vec::new(),
        },
    }
}
