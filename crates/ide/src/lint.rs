//! Mistakes that are found without running a script.

use std::path::Path;

use healthpad_argo::action::{ACTION_FILE, DISCOVERY_FILE};
use healthpad_argo::config;
pub use healthpad_argo::lint::Fixed;
use healthpad_argo::lint::{self, Example, Options, Shapes};
use healthpad_check::schema::Schema;
use healthpad_document::Workspace;
use healthpad_document::recognise::{is_config, is_yaml};
use healthpad_manifest::{Diagnostic, Edit, TextFile};

use crate::Schemas;
use crate::resources::Resources;

/// Lints any named file: a health script, an action's, or a configuration.
#[derive(Default)]
pub struct Linter {
    open_libs: bool,
    shapes: Option<Box<dyn Shapes>>,
}

impl Linter {
    /// With a CRD, the fields that its schema lacks are findings too.
    pub fn new(open_libs: bool, crd: Option<&TextFile>) -> Result<Linter, Diagnostic> {
        let schema =
            |crd: &TextFile| Schema::only(crd.text()).map_err(|error| error.in_file(crd.name()));
        let shapes = crd.map(schema).transpose()?;
        Ok(Linter {
            open_libs,
            shapes: shapes.map(|schema| Box::new(schema) as _),
        })
    }

    /// With what the resource on show and the CRD tell of the fields.
    pub fn of(workspace: &Workspace) -> Linter {
        let read = Resources::on_show(workspace);
        let example = read.shown().ok().map(|resource| Example {
            schema: Schemas::kept_in(workspace).if_any(resource),
            resource: resource.clone(),
        });
        Linter {
            open_libs: workspace.settings.open_libs,
            shapes: example.map(|example| Box::new(example) as _),
        }
    }

    /// The findings in a script. One that is past a limit has none: its verdict says so.
    pub fn findings(&self, script: &TextFile) -> Vec<Diagnostic> {
        lint::lint(script.text(), self.options(script)).unwrap_or_default()
    }

    /// The edits that apply every safe fix to a script.
    pub fn safe_edits(&self, script: &TextFile) -> Vec<Edit> {
        lint::safe_edits(script.text(), self.options(script))
    }

    /// The findings in a script or a configuration, after the safe fixes if `fix` is set.
    pub fn check(&self, file: &TextFile, fix: bool) -> Result<Fixed, Diagnostic> {
        let (name, text) = (file.name(), file.text());
        let checked = if is_yaml(name) || !name.ends_with(".lua") && is_config(text) {
            config::lint(name, text, self.shapes.as_deref(), fix)
        } else if fix {
            lint::fix(text, self.options(file))
        } else {
            lint::lint(text, self.options(file)).map(|findings| Fixed {
                text: text.into(),
                count: 0,
                findings,
            })
        };
        checked.map_err(|error| error.in_file(name))
    }

    fn options(&self, script: &TextFile) -> Options<'_> {
        let path = Path::new(script.name());
        Options {
            open_libs: self.open_libs,
            is_action: path.ends_with(ACTION_FILE) || path.ends_with(DISCOVERY_FILE),
            shapes: self.shapes.as_deref(),
        }
    }
}

/// Whether a file that was met in a folder is one to lint. `text` is asked only if the name leaves it open.
pub fn holds_scripts(name: &str, text: impl FnOnce() -> Option<String>) -> bool {
    name.ends_with(".lua") || is_yaml(name) && text().is_some_and(|text| is_config(&text))
}
