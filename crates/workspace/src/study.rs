//! What-if, compare, the timeline and the starter, on the files of a workspace.

use healthpad_argo::{Check, Settings};
use healthpad_manifest::{Error, resources};
use serde::{Deserialize, Serialize};

use crate::Workspace;
use crate::compare::{Comparison, Input, compare};
use crate::judge::ScriptJudge;
use crate::schema::{Definitions, Schema, defined_types};
use crate::starter::draft;
use crate::timeline::Timeline;
use crate::what_if::{WhatIf, search};

/// Those that give an `Option` give none if a text that they need cannot be read.
impl Workspace {
    /// The script that compare takes as "before".
    pub const BEFORE: &str = ".healthpad/before.lua";
    /// The CRD of the resources.
    pub const CRD: &str = ".healthpad/crd.yaml";

    pub fn what_if(&self, real_time: i64) -> Option<WhatIf> {
        let input = self
            .input(self.shown_resource(), self.definitions().as_ref())
            .ok()?;
        let judge = self.script_judge(Self::SCRIPT, real_time)?;
        Some(search(&judge, &input.resource, input.schema.as_ref()))
    }

    /// The pinned script against the present one, on every resource file that can be read.
    pub fn compare(&self, real_time: i64) -> Option<Comparison> {
        let before = self.script_judge(Self::BEFORE, real_time)?;
        let after = self.script_judge(Self::SCRIPT, real_time)?;
        let definitions = self.definitions();
        let inputs: Vec<_> = self
            .resource_names()
            .filter_map(|name| self.input(name, definitions.as_ref()).ok())
            .collect();
        Some(compare(&before, &after, &inputs))
    }

    pub fn timeline(&self, real_time: i64) -> Option<Timeline> {
        let check = Check::new(&self.text(Self::SCRIPT)).ok()?;
        let (resource, _) = self.first_resource(self.shown_resource()).ok()?;
        Timeline::of(&check, &resource, self.script_settings(real_time))
    }

    /// A starter script for the resource on show or, while that is blank, for the CRD.
    pub fn starter(&self) -> Result<String, Error> {
        let shown = self.shown_resource();
        let is_blank = self.text(shown).trim().is_empty();
        let definitions = self.definitions();
        let name = if is_blank && definitions.is_some() {
            Self::CRD
        } else {
            shown
        };
        let input = self.input(name, definitions.as_ref())?;
        Ok(draft(&input.resource, input.schema.as_ref()))
    }

    /// Shows `text` as a further resource file, unless one already holds it.
    pub fn show_derived(&mut self, name: &str, text: &str) {
        let known = self
            .resource_names()
            .find(|&name| self.file(name) == text.as_bytes());
        match known.map(String::from) {
            Some(file) => self.settings.resource = Some(file),
            None => self.add_case(name, text),
        }
    }

    fn definitions(&self) -> Option<Definitions> {
        Definitions::read(&self.text(Self::CRD)).ok()
    }

    fn input(&self, name: &str, definitions: Option<&Definitions>) -> Result<Input, Error> {
        let (resource, _) = self.first_resource(name)?;
        Ok(Input {
            name: name.into(),
            schema: definitions.and_then(|definitions| definitions.schema_of(&resource).ok()),
            resource,
        })
    }

    fn script_judge(&self, name: &str, real_time: i64) -> Option<ScriptJudge> {
        ScriptJudge::new(&self.text(name), self.script_settings(real_time)).ok()
    }

    fn script_settings(&self, real_time: i64) -> Settings {
        Settings {
            open_libs: self.settings.open_libs,
            now: self.settings.now.unwrap_or(real_time),
        }
    }
}

/// A text of CRDs, and how it fits a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crd {
    /// Such as: CRD of `example.com/Widget`
    pub title: String,
    /// The version whose schema applies, or why none does.
    pub version: Result<String, String>,
}

impl Crd {
    /// None unless `text` holds CRDs and nothing else.
    pub fn read(text: &str, resource: &str) -> Option<Crd> {
        let title = match defined_types(text).as_slice() {
            [] => return None,
            [one] => format!("CRD of `{one}`"),
            many => format!("{} CRDs", many.len()),
        };
        let version = match resources(resource).next() {
            Some(Ok(first)) if Schema::stored(first.value()).is_none() => {
                Schema::of(text, first.value())
                    .map(|schema| schema.version)
                    .map_err(|error| error.message)
            }
            _ => Err(format!("{title}. Paste a resource of this kind to use it.")),
        };
        Some(Crd { title, version })
    }
}
