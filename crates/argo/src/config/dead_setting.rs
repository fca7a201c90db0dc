//! Settings that reach nothing, each with its reason and its fix.

use healthpad_manifest::Diagnostic;

use super::{Embedded, Setting};

/// A setting that is written for an entry, and does not get there.
#[derive(Clone, Debug)]
pub(crate) struct DeadSetting {
    /// The entry's key as far as it can be made out.
    pub key: String,
    /// The type in its split key, such as `health`.
    pub purpose: &'static str,
    pub setting: Setting,
    pub flaw: Flaw,
}

#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub cause: String,
    pub fix: String,
    pub mend: Mend,
}

/// What it takes to bring a setting into use.
#[derive(Clone, Debug)]
pub(crate) enum Mend {
    ByHand,
    /// Writing its split key anew.
    Key,
    /// Putting this text in the place of a name.
    Name(Embedded, String),
}

impl Flaw {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Flaw {
        Flaw {
            cause: cause.into(),
            fix: fix.into(),
            mend: Mend::ByHand,
        }
    }

    pub fn mended_by(self, mend: Mend) -> Flaw {
        Flaw { mend, ..self }
    }

    pub fn misnamed(cause: String, name: &Embedded, meant: &str) -> Flaw {
        Flaw::new(cause, format!("Name it `{meant}`."))
            .mended_by(Mend::Name(name.clone(), meant.into()))
    }

    /// `path` has the keys above it.
    pub fn misplaced(path: &[String]) -> Flaw {
        let path = path.join(".");
        let place = match path.as_str() {
            "" => "at the top of a resource".into(),
            _ => format!("under `{path}`"),
        };
        Flaw::new(
            format!("This key stands {place}, from where nothing reaches argocd-cm."),
            "It belongs under `data` in the ConfigMap, `configs.cm` in Helm values or \
             `spec.extraConfig` for the operator.",
        )
    }

    pub fn repeated(later: &Embedded) -> Flaw {
        Flaw::new(
            format!(
                "This never reaches Argo CD: the equal key `{}` on line {} replaces it.",
                later.text(),
                later.line()
            ),
            "Merge the two, or remove one.",
        )
    }

    pub fn overlaid(later: &Embedded) -> Flaw {
        let line = later.line();
        Flaw::new(
            format!(
                "This never runs: the operator lays the `extraConfig` key on line {line} over it."
            ),
            "Remove one of the two.",
        )
    }

    /// The cause, at the name that is to blame.
    pub fn at(&self, setting: &Setting) -> Diagnostic {
        match &self.mend {
            Mend::Name(name, _) => name.diagnostic(&self.cause),
            _ => setting.name.diagnostic(&self.cause),
        }
    }

    pub fn warning(&self, setting: &Setting) -> Diagnostic {
        Diagnostic {
            message: format!("{} {}", self.cause, self.fix),
            ..self.at(setting)
        }
    }
}
