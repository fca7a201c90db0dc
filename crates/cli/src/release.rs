//! `--argocd`: the release whose rules and bundled checks apply.

use std::path::{Path, PathBuf};
use std::sync::Once;

use healthpad_ide::{Diagnostic, Folder, Release, Scope, Setup, releases};

use crate::catalog::{self, cache};
use crate::render::harmless;
use crate::terminal::complain;

/// What clap calls the flag.
pub const ID: &str = "argocd";

#[derive(clap::Args)]
pub struct Flag {
    /// The release of Argo CD to answer as, such as 3.1 or v3.1.9, with its bundled checks once
    /// `healthpad catalog` has them [default: 3.6, without them]
    #[arg(id = ID, long = ID, value_name = "RELEASE", env = "HEALTHPAD_ARGOCD", value_parser = parse)]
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
        let Some(catalog) = catalog.map(catalog::open).transpose()? else {
            return Ok(None);
        };
        let rules = releases::or_default(self.chosen());
        match (
            Release::find(&catalog.name).filter(|it| it.series() != rules.series()),
            self.chosen(),
        ) {
            (Some(theirs), Some(chosen)) => complain(&format!(
                "warning: --catalog has the checks of {theirs}, but the rules are those of --argocd {chosen}."
            )),
            (Some(theirs), None) if releases::SUPPORTED.contains(&theirs.series()) => {
                complain(&format!(
                    "note: --catalog has the checks of {theirs}, but the rules are those of {rules}. Add `--argocd {theirs}` for its own."
                ))
            }
            _ => {}
        }
        Ok(Some(catalog.files))
    }

    /// Gives a lookup that has no bundled checks those in the cache. A bare script stays one.
    pub fn with_cached(&self, setup: Setup) -> Result<Setup, Diagnostic> {
        static NOTED: Once = Once::new();
        let Some(chosen) = self.chosen().filter(|_| lacks_bundled(&setup)) else {
            return Ok(setup);
        };
        let stand_in = cache::find(chosen).filter(|it| it.name != format!("v{chosen}"));
        if let Some(other) = stand_in.filter(|_| chosen.patch.is_some()) {
            let (name, help) = (harmless(&other.name), cache::how_to_get(chosen));
            let note = format!(
                "note: The bundled checks are those of {name}, as the cache has no v{chosen}."
            );
            NOTED.call_once(|| complain(&format!("{note} {help}")));
        }
        let bundled = cache::cached(chosen)?.map(|(_, scripts)| scripts);
        Ok(Setup { bundled, ..setup })
    }

    /// Where the bundled checks are from, given what `--catalog` names.
    pub fn origin(&self, catalog: Option<&Path>) -> Option<PathBuf> {
        let cached = || Some(cache::find(self.chosen()?)?.file);
        catalog.map(Path::to_owned).or_else(cached)
    }

    /// The quickest way to have the bundled checks consulted. None if they are, or would not be anyway.
    pub fn help(&self, setup: &Setup) -> Option<String> {
        let unchosen = || match cache::newest() {
            Some(it) => format!(
                "Add `--argocd {}` to consult the bundled checks of {}, which are in the cache. \
                 `healthpad catalog RELEASE` downloads those of another release.",
                it.release.series(),
                it.name
            ),
            None => format!(
                "If your Argo CD is {0}, run `healthpad catalog {0}` once, then add `--argocd {0}`. \
                 Or give --catalog a checkout.",
                catalog::SAMPLE
            ),
        };
        lacks_bundled(setup).then(|| self.chosen().map_or_else(unchosen, cache::how_to_get))
    }
}

/// Adds the bundled checks of each release in the cache, to tell where those answer otherwise.
/// One that cannot be read counts as unconsulted.
pub fn with_others(setup: Setup) -> Setup {
    let all = releases::SUPPORTED.into_iter();
    let wanted = all.filter(|_| setup.bundled.is_some());
    let shelf = wanted.filter_map(|it| cache::cached(it).ok()?).collect();
    Setup { shelf, ..setup }
}

fn lacks_bundled(setup: &Setup) -> bool {
    setup.system.features.lookup && setup.scope != Scope::Everything && setup.bundled.is_none()
}
