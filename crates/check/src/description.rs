//! A system as plain data. It is all that the page links of one, and all that the command knows.

use crate::{Release, Status};

#[derive(Debug)]
pub struct SystemInfo {
    /// Stored in links, and the name of its subcommand and of its folder in `examples/`.
    pub id: &'static str,
    pub name: &'static str,
    /// The release that its behaviour was taken from, and more about that for wide screens.
    pub mirrors: (&'static str, &'static str),
    /// None if its rules are fixed, so that there is nothing to write.
    pub check: Option<CheckFile>,
    pub suite_file: &'static str,
    /// Its own words for a status, each with what it means. Of two for one meaning, the usual one first.
    pub statuses: &'static [(&'static str, Status)],
    pub features: Features,
    /// None for the system that `healthpad eval` runs.
    pub subcommand: Option<Subcommand>,
}

#[derive(Debug)]
pub struct CheckFile {
    pub name: &'static str,
    pub language: Language,
    /// What the editor says while it is empty.
    pub prompt: &'static str,
    /// A text with none of these words is not this check, which spares parsing a dump to see that.
    pub clues: &'static [&'static str],
    /// What to say of it when it is pasted under another system.
    pub introduction: &'static str,
    /// The same for a resource that carries it. None if no resource can.
    pub on_resource: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// With lint, formatting, coverage, drafts and a switch for the libraries.
    Lua,
    /// Expressions within YAML.
    Cel,
}

#[derive(Debug)]
pub struct Features {
    /// It picks a resource's check among configured, bundled and built-in ones, and adds up their health.
    pub lookup: bool,
    pub actions: bool,
    /// One verdict covers all the resources of a file.
    pub judges_together: bool,
    /// An error only keeps it waiting, and is shown nowhere.
    pub hides_errors: bool,
    /// It tells only ready from not ready.
    pub is_two_valued: bool,
    /// The series that the user can choose among, the oldest first. The last is the one it mirrors.
    pub releases: &'static [Release],
}

/// The lines of `healthpad ID --help`.
#[derive(Debug)]
pub struct Subcommand {
    pub about: &'static str,
    pub examples: &'static str,
    /// What `--check` takes.
    pub check_help: &'static str,
}

impl Features {
    pub const NONE: Features = Features {
        lookup: false,
        actions: false,
        judges_together: false,
        hides_errors: false,
        is_two_valued: false,
        releases: &[],
    };
}

impl SystemInfo {
    pub fn check_file(&self) -> Option<&'static str> {
        Some(self.check.as_ref()?.name)
    }

    pub fn language(&self) -> Option<Language> {
        Some(self.check.as_ref()?.language)
    }

    pub fn runs_lua(&self) -> bool {
        self.language() == Some(Language::Lua)
    }

    /// Whether it can judge nothing until it is given a check.
    pub fn needs_check(&self) -> bool {
        let check = self.check.as_ref();
        check.is_some_and(|check| check.on_resource.is_none())
    }

    /// What a status means that is written in this system's words, as a suite has it.
    pub fn meaning_of(&self, word: &str) -> Option<Status> {
        let own = self.statuses.iter().find(|(own, _)| *own == word);
        let own = own.map(|(_, status)| *status);
        own.or_else(|| Status::named(word))
            .or_else(|| Status::of_conditions(word))
    }

    /// Its usual word for a status.
    pub fn word_for(&self, status: Status) -> &'static str {
        let own = self.statuses.iter().find(|(_, meaning)| *meaning == status);
        own.map_or(status.as_str(), |(word, _)| word)
    }

    /// Whether this system says with `own` what another says with `other`.
    pub fn agrees(&self, own: Status, other: Status) -> bool {
        let is_not_ready = self.features.is_two_valued && own == Status::Progressing;
        own == other || is_not_ready && !matches!(other, Status::Healthy | Status::Empty)
    }
}

impl PartialEq for SystemInfo {
    fn eq(&self, other: &SystemInfo) -> bool {
        self.id == other.id
    }
}
