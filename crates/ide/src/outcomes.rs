//! Every verdict that a check can give, and a script as another system's check.

use healthpad_check::compare::Side;
use healthpad_check::{Progress, SystemInfo};
use healthpad_manifest::{Diagnostic, TextFile};
use healthpad_outcomes::Target;
pub use healthpad_outcomes::{Outcomes, Refusal, Ruling, Translation};

use crate::resources::Resources;
use crate::search::Start;
use crate::{Ide, Question, Schemas, Setup};

pub type Translated = Result<Translation, Refusal>;

/// The systems that a script can be translated for.
pub fn targets() -> impl Iterator<Item = &'static SystemInfo> {
    let all = Target::ALL.into_iter();
    all.filter_map(|target| healthpad_systems::find(target.id()))
}

impl Ide {
    /// With the check's warnings. The files give the kind, and a realistic start.
    pub fn outcomes_for(
        self,
        setup: &Setup,
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<(Vec<Diagnostic>, Outcomes), Diagnostic> {
        let start = self.start(setup, files, schemas)?;
        let outcomes = Outcomes::of(&*start.check, &start.inputs, None, start.now, &mut |_| {});
        Ok((start.warnings, outcomes))
    }

    /// None if the check cannot be read. `progress` hears how many resources have been tried.
    pub fn outcomes(
        self,
        question: &Question,
        mut progress: impl FnMut(usize),
    ) -> Option<Outcomes> {
        let Start {
            check, inputs, now, ..
        } = self.start_on_show(question)?;
        let (workspace, read) = (&question.workspace, Resources::on_show(&question.workspace));
        let is_for_it = || {
            self.judged_by(workspace.system(), question, &read)
                .contains(&read.position())
        };
        let shown = read.shown().ok().filter(|_| is_for_it());
        Some(Outcomes::of(&*check, &inputs, shown, now, &mut progress))
    }

    /// With the script's warnings. `target` is one of [`targets`].
    pub fn translate_for(
        self,
        setup: &Setup,
        target: &SystemInfo,
        files: &[TextFile],
        schemas: &Schemas,
    ) -> Result<(Vec<Diagnostic>, Translated), Diagnostic> {
        if !setup.system.runs_lua() {
            let message = format!(
                "This is a check for {}. Only a Lua script can be translated.",
                setup.system.name
            );
            return Err(setup.check.clone().unwrap_or_default().error(None, message));
        }
        let start = self.start(setup, files, schemas)?;
        let translated = self.translated(&start, target, &|_, _| ());
        Ok((start.warnings, translated))
    }

    /// The script on show. None if it cannot be read.
    pub fn translate(
        self,
        question: &Question,
        target: &SystemInfo,
        progress: Progress,
    ) -> Option<Translated> {
        Some(self.translated(&self.start_on_show(question)?, target, progress))
    }

    fn translated(self, start: &Start, system: &SystemInfo, progress: Progress) -> Translated {
        let target = Target::ALL
            .into_iter()
            .find(|target| target.id() == system.id);
        let target = (
            target.expect("it is one of the targets"),
            self.system(system),
        );
        let script = Side {
            system: healthpad_systems::default(),
            check: &*start.check,
        };
        Translation::of(script, target, &start.inputs, start.now, progress)
    }
}
