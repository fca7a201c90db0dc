//! Gives any scripts of a file new texts, and disturbs the YAML around them as little as will do.

use std::collections::{HashMap, HashSet};

use super::edit::{self, Change, Respelling};
use super::{Config, Embedded};

/// The least disturbing first. What a way writes counts only if it reads back as intended.
const WAYS: [Way; 6] = [
    Way::InBlock,
    Way::InStyle,
    Way::Anew(0),
    Way::Anew(1),
    Way::Anew(2),
    Way::Anew(3),
];

#[derive(Clone, Copy)]
enum Way {
    /// Within a `|` block.
    InBlock,
    /// In the style that it has, if it keeps its number of lines.
    InStyle,
    /// In one of the spellings of a new value.
    Anew(usize),
}

struct Reading {
    text: String,
    scripts: Vec<Embedded>,
    /// What a new script must leave as it is.
    outline: (usize, Vec<(String, bool)>),
}

/// The file with new texts for the scripts at some positions of [`Config::scripts`], and the
/// positions of those that could not be written. Scripts that share an anchor change together.
pub fn with_scripts(name: &str, text: &str, changes: &[(usize, String)]) -> (String, Vec<usize>) {
    let mut file = Reading::of(name, text.into());
    let by_address = changes.iter();
    let by_address: HashMap<_, _> = by_address
        .map(|(at, new)| (file.scripts[*at].address(), new))
        .collect();
    let wanted = file.scripts.iter();
    let wanted: Vec<_> = wanted
        .map(|script| by_address.get(&script.address()).map(|new| new.as_str()))
        .collect();
    for way in WAYS {
        if let Some(better) = file.changed(name, way, &wanted) {
            file = better;
        }
    }
    let refused = file.pending(&wanted);
    (file.text, refused)
}

impl Reading {
    fn of(name: &str, text: String) -> Reading {
        let config = Config::read(name, &text);
        let (scripts, keys) = (config.scripts().into_iter())
            .map(|script| (script.text, (script.key, script.open_libs)))
            .unzip();
        Reading {
            text,
            scripts,
            outline: (config.faults.len(), keys),
        }
    }

    fn pending(&self, wanted: &[Option<&str>]) -> Vec<usize> {
        let is_pending = |&at: &usize| wanted[at].is_some_and(|it| it != self.scripts[at].text());
        (0..wanted.len()).filter(is_pending).collect()
    }

    fn changed(&self, name: &str, way: Way, wanted: &[Option<&str>]) -> Option<Reading> {
        let (mut pending, mut seen) = (self.pending(wanted), HashSet::new());
        pending.retain(|&at| seen.insert(self.scripts[at].address()));
        // The second try leaves out the scripts that did not read back as intended.
        for _ in 0..2 {
            let changes = pending.iter();
            let changes = changes.filter_map(|&at| Some((&self.scripts[at], wanted[at]?)));
            let after = Reading::of(name, way.write(changes)?);
            if after.outline != self.outline {
                return None;
            }
            let is_sound = |at: &usize| {
                let text = after.scripts[*at].text();
                text == self.scripts[*at].text() || Some(text) == wanted[*at]
            };
            if (0..wanted.len()).all(|at| is_sound(&at)) {
                return Some(after);
            }
            pending.retain(is_sound);
        }
        None
    }
}

impl Way {
    /// None if it is no way for any of them.
    fn write<'a>(self, changes: impl Iterator<Item = (&'a Embedded, &'a str)>) -> Option<String> {
        let changes = match self {
            Way::InBlock => changes.filter_map(in_block).collect(),
            Way::Anew(spelling) => changes.filter_map(|it| anew(it, spelling)).collect(),
            Way::InStyle => {
                let alike = changes.filter(|(old, new)| {
                    old.text().lines().count() == new.lines().count() && !is_in_blocks(old)
                });
                let whole = |(old, new): (&Embedded, _)| Change::new(old, 0..old.text().len(), new);
                return edit::apply(alike.map(whole).collect(), Respelling::Kept);
            }
        };
        edit::apply(changes, Respelling::Least)
    }
}

/// The part that differs, widened to visible characters, whose places in the file are certain.
fn in_block((script, new): (&Embedded, &str)) -> Option<Change> {
    let old = Some(script.text()).filter(|_| is_in_blocks(script))?;
    let head = alike(old.chars(), new.chars());
    let tail = alike(old[head..].chars().rev(), new[head..].chars().rev());
    let is_visible = |c: char| !c.is_whitespace();
    let starts_visibly =
        || (old.starts_with(is_visible) && new.starts_with(is_visible)).then_some(0);
    let start = old[..head].rfind(is_visible).or_else(starts_visibly)?;
    let rest = &old[old.len() - tail..];
    let after_next = rest.trim_start().strip_prefix(is_visible);
    let kept = after_next.unwrap_or(rest).len();
    let text = &new[start..new.len() - kept];
    Some(Change::new(script, start..old.len() - kept, text))
}

/// At the anchor, if the script is an alias.
fn anew((script, new): (&Embedded, &str), spelling: usize) -> Option<Change> {
    let ((parent, _), (start, written)) = (script.parent()?, script.written()?);
    let source = parent.part(start..start + written.len(), script.text());
    edit::replace(&source, &new.into())
        .into_iter()
        .nth(spelling)
}

/// Whether it is a `|` block, and so is each text that it stands within.
fn is_in_blocks(text: &Embedded) -> bool {
    let is_block = text.written().is_some_and(|(_, it)| it.starts_with('|'));
    (text.parent()).is_none_or(|(parent, _)| is_block && is_in_blocks(parent))
}

/// For how many bytes two texts agree.
fn alike(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    let same = one.zip(other).take_while(|(one, other)| one == other);
    same.map(|(c, _)| c.len_utf8()).sum()
}
