//! From texts to reports.

use std::borrow::Borrow;

use healthpad_manifest::{self as manifest, Document, Error};
use serde_json::Value as Json;

use crate::judge::Judge;
use crate::yaml::Reader;
use crate::{Input, Problem, Report, System, eno, flux, ocm};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The clock, in Unix seconds. Only Eno's ready time depends on it.
    pub now: i64,
    /// Record the values of sub-expressions and the fields read.
    pub trace: bool,
}

/// A live object.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub(crate) value: &'a Json,
    pub(crate) written: Option<(&'a Document, &'a str)>,
}

impl<'a> Resource<'a> {
    /// One that was read from this text, so that a report can point into it.
    pub fn written(document: &'a Document, text: &'a str) -> Self {
        Resource {
            value: document.value(),
            written: Some((document, text)),
        }
    }

    pub fn bare(value: &'a Json) -> Self {
        Resource {
            value,
            written: None,
        }
    }
}

/// A check that is read and compiled once, for any number of resources.
pub struct Check {
    text: String,
    rules: Rules,
    comparisons: Vec<(String, Json)>,
}

enum Rules {
    /// None if the annotations are on the resource.
    Eno(Option<eno::Annotations>),
    Ocm(ocm::Work),
    Flux(flux::Entries),
}

impl Check {
    /// A check that the system would reject is read all the same. Its reports say so.
    pub fn read(system: System, text: &str) -> Result<Check, Problem> {
        let mut reader = Reader::new(system, Input::Check, text);
        let mut read = || {
            let trees = manifest::trees(text).collect::<Result<Vec<_>, _>>()?;
            Ok(match system {
                System::Eno => Rules::Eno(eno::Annotations::read(&trees, &mut reader)?),
                System::Ocm => Rules::Ocm(ocm::Work::read(&trees, &mut reader)?),
                System::Flux => Rules::Flux(flux::Entries::read(&trees, &mut reader)?),
            })
        };
        let rules = read().map_err(|error| Problem {
            input: Input::Check,
            error,
        })?;
        Ok(Check {
            text: text.into(),
            rules,
            comparisons: reader.comparisons,
        })
    }

    /// A field's name, and a constant that the check compares it with.
    pub fn comparisons(&self) -> &[(String, Json)] {
        &self.comparisons
    }

    /// The first report that [`evaluate`] would give.
    pub fn judge_text(&self, resources: &str, options: Options) -> Result<Report, Problem> {
        let first = reports(self, resources, options).next();
        first.expect("there is always a report")
    }

    /// OCM judges all the resources together. Eno and Flux judge the first, and to Eno none means
    /// that it does not exist yet.
    pub fn judge(&self, resources: &[Resource], options: Options) -> Result<Report, Problem> {
        let judge = |system| Judge::new(system, &self.text, options);
        let first = resources.first().copied();
        match &self.rules {
            Rules::Eno(annotations) => eno::judge(annotations.as_ref(), first, judge(System::Eno)),
            Rules::Ocm(work) => ocm::judge(work, resources, judge(System::Ocm)),
            Rules::Flux(entries) => flux::judge(entries, first, judge(System::Flux)),
        }
    }
}

/// A report for each resource in a text, made when it is asked for. OCM makes one for all, and
/// there is always at least one.
pub fn evaluate<'a>(
    system: System,
    check: &str,
    resources: &'a str,
    options: Options,
) -> Box<dyn Iterator<Item = Result<Report, Problem>> + 'a> {
    match Check::read(system, check) {
        Ok(check) => reports(check, resources, options),
        Err(problem) => Box::new([Err(problem)].into_iter()),
    }
}

fn reports<'a>(
    check: impl Borrow<Check> + 'a,
    resources: &'a str,
    options: Options,
) -> Box<dyn Iterator<Item = Result<Report, Problem>> + 'a> {
    let rules = &check.borrow().rules;
    let is_rejected = matches!(rules, Rules::Flux(entries) if entries.are_rejected());
    let judges_together = matches!(rules, Rules::Ocm(_));
    let judge = move |documents: Result<Vec<Document>, Error>| {
        let documents = documents.map_err(Problem::in_resource)?;
        let written: Vec<_> = documents
            .iter()
            .map(|document| Resource::written(document, resources))
            .collect();
        check.borrow().judge(&written, options)
    };
    if is_rejected || is_blank(resources) {
        Box::new([judge(Ok(Vec::new()))].into_iter())
    } else if judges_together {
        Box::new([judge(manifest::resources(resources).collect())].into_iter())
    } else {
        Box::new(
            manifest::resources(resources)
                .map(move |document| judge(document.map(|document| vec![document]))),
        )
    }
}

fn is_blank(text: &str) -> bool {
    let mut lines = text
        .split(['\n', '\r'])
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.all(|line| matches!(line, "" | "---") || line.starts_with('#'))
}

/// The system whose check a pasted text is, if any.
pub fn recognise(text: &str) -> Option<System> {
    let clues = [
        "eno.azure.io/readiness",
        "manifests",
        "manifestConfigs",
        "ManifestWork",
        "current",
        "healthCheckExprs",
    ];
    if !clues.iter().any(|clue| text.contains(clue)) {
        return None;
    }
    manifest::trees(text).flatten().find_map(|tree| {
        let ocm = ocm::find_spec(&tree).map(|_| System::Ocm);
        let flux = || flux::find_entries(&tree).map(|_| System::Flux);
        let eno = || (!eno::find_annotations(&tree).is_empty()).then_some(System::Eno);
        ocm.or_else(flux).or_else(eno)
    })
}
