//! Argo CD's whole lookup: which check judges a resource, and which others came close.

mod near_miss;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use healthpad_check::{Candidate, Change, Files, Origin, Release, Route, ScriptError};
use healthpad_manifest::prose::listed;
use healthpad_manifest::{Diagnostic, Identity};
use serde_json::Value;

use crate::builtin::{BuiltIn, Reason};
use crate::bundled::script_for;
use crate::config::{Config, Embedded, Entry, Pattern, is_wildcard};
use crate::{Assessment, HealthScript, Settings, Traced, deletion, releases};

/// Judges any number of resources, looking each kind up and compiling each script once.
pub struct Lookup<'a> {
    pub config: Config,
    pub release: Release,
    bundled: Option<&'a dyn Files>,
    /// By their positions among the entries.
    wildcards: Vec<(usize, Pattern)>,
    kinds: HashMap<String, Found>,
    /// By the key of their entry, or their path.
    checks: HashMap<(Origin, String), Result<HealthScript, Diagnostic>>,
}

/// What the lookup makes of one resource.
#[derive(Clone, Debug)]
pub struct Assessed {
    pub route: Arc<Route>,
    /// None if the resource has no check.
    pub assessment: Option<Assessment>,
    /// The script that ran, which knows its place in its file.
    pub script: Option<Embedded>,
    pub trace: Option<Traced>,
    pub reason: Option<Reason>,
    pub fuel_burnt: u64,
}

#[derive(Clone)]
struct Found {
    route: Arc<Route>,
    script: Option<Result<Embedded, Diagnostic>>,
    /// Whether a release that knows wildcard folders would run the script of one.
    is_bundled_by_wildcard: bool,
}

impl<'a> Lookup<'a> {
    /// `bundled` is a tree laid out as `resource_customizations`. Faults of the config are ignored.
    pub fn new(config: Config, bundled: Option<&'a dyn Files>) -> Self {
        let keys = config.entries.iter().map(|entry| &entry.key).enumerate();
        let wildcards = keys.filter(|(_, key)| is_wildcard(key));
        Lookup {
            wildcards: wildcards
                .map(|(at, key)| (at, Pattern::parse(key).unwrap_or_default()))
                .collect(),
            config,
            release: releases::DEFAULT,
            bundled,
            kinds: HashMap::new(),
            checks: HashMap::new(),
        }
    }

    /// By another release's rules.
    pub fn under(self, release: Release) -> Self {
        Lookup { release, ..self }
    }

    /// The rules that differ between releases and may bear on a resource's verdict.
    pub fn changes(&mut self, resource: &Value) -> Vec<&'static Change> {
        let identity = Identity::of(resource);
        let found = self.find(&identity);
        let mut changes = match self.compiled(&found) {
            Some(Ok(script)) => script.changes(resource),
            _ => Vec::from_iter(
                deletion::depends_on_release(resource).then_some(&releases::HOOK_FINALIZER),
            ),
        };
        let origin = found.route.winner().map(|winner| winner.origin);
        if origin == Some(Origin::BuiltIn) {
            changes.extend(BuiltIn::of(&identity).and_then(|it| it.change(resource)));
        }
        changes.extend(
            found
                .is_bundled_by_wildcard
                .then_some(&releases::BUNDLED_WILDCARDS),
        );
        changes
    }

    /// The script that wins, if one does.
    fn compiled(&mut self, found: &Found) -> Option<Result<&HealthScript, Diagnostic>> {
        let (script, winner) = found.script.as_ref().zip(found.route.winner())?;
        let compile = || {
            let script = script.as_ref().map_err(Diagnostic::clone)?;
            HealthScript::of(script.text(), script.compile())
                .map_err(|error| script.error_within(error))
        };
        let key = (winner.origin, winner.key.clone());
        let compiled = self.checks.entry(key).or_insert_with(compile);
        Some(compiled.as_ref().map_err(Diagnostic::clone))
    }

    pub fn route(&mut self, resource: &Identity) -> Arc<Route> {
        self.find(resource).route
    }

    /// Fails if the script that wins cannot be read, or is past one of healthpad's limits.
    pub fn judge(
        &mut self,
        resource: &Value,
        now: i64,
        traced: bool,
    ) -> Result<Assessed, Diagnostic> {
        let identity = Identity::of(resource);
        let (found, release) = (self.find(&identity), self.release);
        let route = &found.route;
        let mut assessed = Assessed {
            route: route.clone(),
            assessment: None,
            script: None,
            trace: None,
            reason: None,
            fuel_burnt: 0,
        };
        if let Some(verdict) = deletion::pending(resource, release) {
            assessed.assessment = Some(Assessment::without_run(Ok(verdict)));
        } else if let Some(check) = self.compiled(&found).transpose()? {
            let script = found.script.clone().transpose()?.expect("it was compiled");
            let open_libs = route.winner().is_some_and(|winner| winner.open_libs);
            let settings = Settings::new(open_libs, now).under(release);
            let burnt_before = check.fuel_burnt();
            let mut assessment = if traced {
                let (assessment, trace) = check.run_traced(resource, settings);
                assessed.trace = Some(trace);
                assessment
            } else {
                check.run(resource, settings)
            };
            assessment.result = assessment
                .result
                .map_err(|error| name_template(error, script.text()));
            assessed.assessment = Some(assessment);
            assessed.fuel_burnt = check.fuel_burnt() - burnt_before;
            assessed.script = Some(script);
        } else if let Some(check) = BuiltIn::of(&identity) {
            let decision = check.decide(resource, release);
            assessed.assessment = Some(Assessment::without_run(decision.result));
            assessed.reason = Some(decision.reason);
        }
        Ok(assessed)
    }

    fn find(&mut self, resource: &Identity) -> Found {
        let key = resource.group_kind();
        if let Some(found) = self.kinds.get(&key) {
            return found.clone();
        }
        let found = self.search(resource, key.clone());
        self.kinds.insert(key, found.clone());
        found
    }

    fn search(&self, resource: &Identity, key: String) -> Found {
        let exact = self.config.entry(&key).into_iter();
        let wildcards = self
            .wildcards
            .iter()
            .map(|(at, pattern)| (&self.config.entries[*at], pattern))
            .filter(|(entry, pattern)| entry.key != key && pattern.matches(&key));
        let matching: Vec<&Entry> = exact.chain(wildcards.map(|(entry, _)| entry)).collect();
        let winner = matching
            .iter()
            .copied()
            .find(|entry| entry.script().is_some());

        let mut candidates: Vec<_> = matching
            .iter()
            .flat_map(|entry| configured(entry, &key))
            .collect();
        let mut script = winner.and_then(Entry::script).cloned().map(Ok);
        let bundled_under = |release| bundled(self.bundled?, resource, release);
        let is_bundled_by_wildcard = winner.is_none()
            && bundled_under(releases::DEFAULT).is_some_and(|(found, _)| found.key != key);
        if let Some((candidate, text)) = bundled_under(self.release) {
            candidates.push(candidate);
            script = script.or(Some(text));
        }
        candidates.extend(BuiltIn::of(resource).map(|_| Candidate {
            origin: Origin::BuiltIn,
            key: key.clone(),
            file: None,
            line: None,
            open_libs: false,
        }));
        let mut route = Route {
            near_misses: near_miss::find(&self.config, resource, &matching, winner),
            key,
            candidates,
            catalog: self.bundled.is_some(),
            overlap: None,
        };
        route.overlap = overlap(&route).or_else(|| masking(&route, &matching, self.release));
        Found {
            route: Arc::new(route),
            script,
            is_bundled_by_wildcard,
        }
    }
}

/// Says so if Argo CD picks at random.
fn overlap(route: &Route) -> Option<String> {
    let rivals = Some(route.rivals()).filter(|rivals| !rivals.is_empty())?;
    Some(format!(
        "{} match `{}`. Argo CD picks one at random, each time anew; this is the \
         first one's verdict. An entry for exactly this kind would settle it.",
        listed(rivals.iter().map(|rival| format!("`{}`", rival.key))),
        route.key
    ))
}

/// Says so if this release may stop at an entry without a script, and miss the wildcard that has one.
fn masking(route: &Route, matching: &[&Entry], release: Release) -> Option<String> {
    let winner = route.winner().filter(|it| it.origin == Origin::Wildcard)?;
    let mask = matching.iter().find(|entry| entry.script().is_none())?;
    (!release.has(&releases::WILDCARDS_UNMASKED)).then(|| {
        format!(
            "`{}` also matches `{}`, and has no script. Argo CD {release} picks one of the two at \
             random, and then may not run `{}` at all. An entry for exactly this kind would settle it.",
            mask.key, route.key, winner.key
        )
    })
}

fn configured(entry: &Entry, key: &str) -> Vec<Candidate> {
    let origin = if entry.key == key {
        Origin::Entry
    } else {
        Origin::Wildcard
    };
    let settings = [
        (origin, &entry.health),
        (Origin::Replaced, &entry.replaced_health),
    ];
    let settings = settings.into_iter().filter(|_| entry.script().is_some());
    let candidates = settings.filter_map(|(origin, setting)| {
        let setting = setting.as_ref()?;
        Some(Candidate {
            origin,
            key: entry.key.clone(),
            file: Some(setting.value.file_name().into()),
            line: setting.line(),
            open_libs: entry.open_libs(),
        })
    });
    candidates.collect()
}

fn bundled(
    files: &dyn Files,
    resource: &Identity,
    release: Release,
) -> Option<(Candidate, Result<Embedded, Diagnostic>)> {
    let path = script_for(files, Path::new(""), resource, release)?;
    let name = path.to_string_lossy();
    let script = match files.read(&path) {
        Ok(text) if text.is_empty() => return None,
        Ok(text) => Ok(Embedded::file(&name, &text)),
        Err(error) => Err(error.in_file(&path)),
    };
    let candidate = Candidate {
        origin: Origin::Bundled,
        key: path.parent()?.to_string_lossy().into(),
        file: Some(name.into()),
        line: None,
        open_libs: true,
    };
    Some((candidate, script))
}

/// A template's holes inside a block are valid YAML, and show up only as errors of Lua.
fn name_template(error: ScriptError, script: &str) -> ScriptError {
    let line = error
        .line
        .and_then(|line| script.lines().nth(line.checked_sub(1)? as usize));
    let marks = ["{{ .", "{{.", "{{-", "{{ include", "{{ tpl", "${", "%{ "];
    match line.is_some_and(|line| marks.iter().any(|mark| line.contains(mark))) {
        true => ScriptError {
            hint: Some(
                "This line is part of a Helm or Terraform template. Render the file first.".into(),
            ),
            ..error
        },
        false => error,
    }
}
