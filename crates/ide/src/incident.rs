//! What holds an application up, among the resources that are judged.

pub use healthpad_argo::incident::{
    APPLICATION, Application, Brief, Holder, Incident, Line, Task, Waves,
};
use healthpad_argo::incident::{Inquiry, may_be_in};
use healthpad_argo::releases;
use healthpad_manifest::{Diagnostic, Document, TextFile};

use crate::config::{Draft, checks_in};
use crate::{Judged, Setup};

/// A copy of the example, since a crate's package holds no file from outside its folder.
const EXAMPLE: &str = include_str!("application.lua");

/// Our check that has a child Application hold its wave.
pub fn example() -> Result<Vec<Draft>, Diagnostic> {
    checks_in(&TextFile::new("health.lua", EXAMPLE), Some(APPLICATION))
}

/// Passes on the verdicts on some files. Where there may be an incident, all are made at once,
/// because the last resource can change what is said of the first.
pub fn among<'a>(
    setup: &Setup,
    files: &[TextFile],
    verdicts: impl Iterator<Item = Judged> + 'a,
) -> (Incident, Box<dyn Iterator<Item = Judged> + 'a>) {
    let Some(mut inquiry) = inquiry(setup, files) else {
        return (Incident::default(), Box::new(verdicts));
    };
    let verdicts = Vec::from_iter(verdicts.map(|mut judged| {
        let resource = judged.resource.take();
        inquiry.add(
            judged.item,
            resource.as_ref().map(Document::value),
            &judged.report,
        );
        judged
    }));
    (inquiry.finish(), Box::new(verdicts.into_iter()))
}

/// None where there is nothing to find.
pub(crate) fn inquiry(setup: &Setup, files: &[TextFile]) -> Option<Inquiry> {
    let is_worth_it = setup.system.features.lookup && files.iter().any(|it| may_be_in(it.text()));
    is_worth_it.then(|| Inquiry::under(releases::or_default(setup.release)))
}
