//! Mistakes that are found without running a script.

pub(crate) mod expressions;
pub(crate) mod files;

use healthpad_argo::config;
use healthpad_argo::lint::{self, Example, Options, Shapes, is_lua, only_offer};
use healthpad_check::schema::Schema;
use healthpad_document::Workspace;
use healthpad_document::recognise::is_config;
use healthpad_manifest::{Diagnostic, Edit, TextFile, trees};

use crate::Schemas;
use crate::resources::Resources;
use expressions::checks_in;
use files::{
    Format, UNKNOWN_PLACE, has_bare_action, is_action, is_script, mentions_settings, returns_status,
};
pub use files::{looks_like_check, may_hold_check};

/// What lint makes of one file.
#[derive(Default)]
pub struct Linted {
    /// With the fixes that were applied.
    pub file: TextFile,
    /// How many those are.
    pub fixed: usize,
    /// Whether it holds a check, or Argo CD's settings.
    pub is_recognised: bool,
    pub scripts: usize,
    pub cel_checks: usize,
    pub findings: Vec<Diagnostic>,
    /// What was passed over, and why.
    pub notes: Vec<Diagnostic>,
}

/// Lints any named file: a health script, an action's, a configuration, or checks in CEL.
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

    /// A file that the user has named, after the safe fixes if `fix` is set.
    pub fn check(&self, file: &TextFile, fix: bool) -> Result<Linted, Diagnostic> {
        let text = file.text();
        let linted = match Format::of(file.name()) {
            Format::Lua => self.script(file, fix),
            Format::Yaml => self.yaml(file, fix),
            Format::Terraform => Err(Diagnostic::new(
                "This is Terraform. Lint what it renders, or keep the script in a .lua file.",
            )),
            _ if is_config(text) || !checks_in(text).is_empty() => self.yaml(file, fix),
            Format::Text => self.script(file, fix),
            Format::Template | Format::Other => self.script(file, false).and_then(|linted| {
                let is_check = is_script(file) || returns_status(text);
                match is_check && (is_lua(&linted.findings) || file.name().contains(".lua.")) {
                    true => self.script(file, fix),
                    false => Err(Diagnostic::new(
                        "This is neither a Lua script nor YAML with a check, by its name or its text.",
                    )),
                }
            }),
        };
        linted.map_err(|error| error.in_file(file.name()))
    }

    /// The same for a file that was met in a folder, where most have nothing to do with checks.
    pub fn check_found(&self, file: &TextFile, fix: bool) -> Result<Linted, Diagnostic> {
        let unless_unrelated = |reason: &str| match looks_like_check(file) {
            true => Linted::passing_over(file, Diagnostic::new(reason)),
            false => Linted::default(),
        };
        let linted = match Format::of(file.name()) {
            Format::Lua if is_script(file) => self.check(file, fix)?,
            Format::Lua => unless_unrelated("It is not named as a check, and never reads `obj`."),
            Format::Yaml => self
                .found_yaml(file, fix)?
                .unwrap_or_else(|| unless_unrelated(UNKNOWN_PLACE)),
            _ => {
                unless_unrelated("It seems to hold a check, but is no YAML. Lint what it renders.")
            }
        };
        Ok(linted.without_templates())
    }

    fn found_yaml(&self, file: &TextFile, fix: bool) -> Result<Option<Linted>, Diagnostic> {
        let (text, is_likely) = (file.text(), looks_like_check(file));
        if !is_likely && !mentions_settings(text) && checks_in(text).is_empty() {
            return Ok(None);
        }
        let broken = trees(text).find_map(Result::err);
        if let Some(error) = &broken
            && (error.is_template || has_bare_action(text))
        {
            let reason = Diagnostic::new("It is a template. Render it first.");
            let reason = reason.at(error.location.clone());
            let may_hold_check = is_likely || mentions_settings(text);
            return Ok(may_hold_check.then(|| Linted::passing_over(file, reason)));
        }
        match self.check(file, fix) {
            Err(error) if is_likely && error.is_template => {
                Ok(Some(Linted::passing_over(file, error)))
            }
            Err(error) if is_likely && (broken.is_some() || error.location.is_some()) => Err(error),
            checked => Ok(checked.ok().filter(|linted| {
                is_likely || linted.scripts + linted.cel_checks + linted.findings.len() > 0
            })),
        }
    }

    fn script(&self, file: &TextFile, fix: bool) -> Result<Linted, Diagnostic> {
        let is_check = is_script(file) || returns_status(file.text());
        let mut linted = Linted {
            file: file.clone(),
            is_recognised: true,
            scripts: 1,
            ..Linted::default()
        };
        if fix && is_check {
            let fixed = lint::fix(file.text(), self.options(file))?;
            linted.file = TextFile::new(file.name(), fixed.text);
            (linted.fixed, linted.findings) = (fixed.count, fixed.findings);
        } else {
            linted.findings = lint::lint(file.text(), self.options(file))?;
        }
        if !is_check {
            only_offer(&mut linted.findings);
            let message = "This is not fixed: it neither reads `obj` nor returns a status.";
            let is_news = fix && linted.findings.iter().any(|it| !it.fixes.is_empty());
            linted
                .notes
                .extend(is_news.then(|| file.error(None, message)));
        }
        Ok(linted.in_order())
    }

    fn yaml(&self, file: &TextFile, fix: bool) -> Result<Linted, Diagnostic> {
        let settings = config::lint(file.name(), file.text(), self.shapes.as_deref(), fix);
        let checks = checks_in(settings.as_ref().map_or(file.text(), |it| &it.text));
        let mut linted = match settings {
            Ok(settings) => Linted {
                file: TextFile::new(file.name(), settings.text),
                fixed: settings.fixed,
                scripts: settings.scripts,
                findings: settings.findings,
                ..Linted::default()
            },
            Err(error) if checks.is_empty() => return Err(error),
            Err(_) => {
                let broken = trees(file.text()).filter_map(Result::err);
                let rule = || "config".into();
                Linted {
                    file: file.clone(),
                    findings: broken.map(|it| Diagnostic { rule: rule(), ..it }).collect(),
                    ..Linted::default()
                }
            }
        };
        (linted.is_recognised, linted.cel_checks) = (true, checks.len());
        let findings = checks.iter().flat_map(|check| check.findings(&linted.file));
        linted.findings.extend(findings);
        Ok(linted.in_order())
    }

    fn options(&self, script: &TextFile) -> Options<'_> {
        Options {
            open_libs: self.open_libs,
            is_action: is_action(script.name()),
            shapes: self.shapes.as_deref(),
        }
    }
}

impl Linted {
    /// For a file that cannot be written.
    pub fn without_safe_fixes(mut self) -> Linted {
        only_offer(&mut self.findings);
        self
    }

    fn passing_over(file: &TextFile, reason: Diagnostic) -> Linted {
        Linted {
            notes: vec![passed_over(reason.in_file(file.name()))],
            ..Linted::default()
        }
    }

    /// A check that is filled in by a chart or by Flux is no mistake, and cannot be looked at.
    fn without_templates(mut self) -> Linted {
        for template in self.findings.extract_if(.., |it| it.is_template) {
            self.scripts -= usize::from(template.rule == "syntax-error");
            self.notes.push(passed_over(template));
        }
        self
    }

    fn in_order(mut self) -> Linted {
        self.findings
            .sort_by_key(|it| it.span().map(|span| span.start));
        for finding in &mut self.findings {
            finding.file = self.file.name().into();
        }
        self
    }
}

fn passed_over(reason: Diagnostic) -> Diagnostic {
    Diagnostic {
        message: format!("Passed over. {}", reason.message),
        ..reason
    }
}
