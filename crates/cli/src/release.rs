//! `--argocd`: the release whose rules and bundled checks apply.

use std::path::Path;

use healthpad_ide::{Diagnostic, Folder, Release, releases};

use crate::catalog;

#[derive(clap::Args)]
pub struct Flag {
    /// The release of Argo CD to answer as, such as 3.1 or v3.1.9 [default: 3.6]
    #[arg(long = "argocd", value_name = "RELEASE", env = "HEALTHPAD_ARGOCD", value_parser = parse)]
    chosen: Option<Chosen>,
}

/// None for an empty variable, as CI leaves one that has no value.
#[derive(Clone)]
struct Chosen(Option<Release>);

fn parse(text: &str) -> Result<Chosen, String> {
    let text = Some(text).filter(|text| !text.is_empty());
    text.map(releases::parse).transpose().map(Chosen)
}

impl Flag {
    pub fn chosen(&self) -> Option<Release> {
        self.chosen.as_ref()?.0
    }

    /// The bundled checks that `--catalog` names.
    pub fn bundled(&self, catalog: Option<&Path>) -> Result<Option<Folder>, Diagnostic> {
        catalog.map(catalog::open).transpose()
    }
}
