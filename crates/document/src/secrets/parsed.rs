//! Secrets among the values of YAML or JSON, and of any that stands within a value.

use healthpad_manifest::{Lines, Member, Span, Tree, trees};

use super::names::{is_literal, is_object_name, is_secret, is_secret_argument, tail};
use super::{APPLIED, Finding, PASSWORD, SECRET_DATA, loose};

/// How many texts within one another are parsed. Those further in are still searched as text.
const MAX_NESTING: usize = 4;

pub fn scan(text: &str, nesting: usize) -> Vec<Finding> {
    let mut walk = Walk {
        text,
        nesting,
        found: Vec::new(),
        seen: Vec::new(),
    };
    for tree in trees(text).flatten().filter(|it| it.as_str().is_none()) {
        walk.visit(&tree, "", false);
    }
    walk.search_the_rest();
    walk.found
}

struct Walk<'a> {
    text: &'a str,
    nesting: usize,
    found: Vec<Finding>,
    /// The keys and values that have been looked at.
    seen: Vec<Span>,
}

impl Walk<'_> {
    /// Tells whether the tree holds anything. `in_secrets` is for the items of a `SecretList`.
    fn visit(&mut self, tree: &Tree, name: &str, in_secrets: bool) -> bool {
        // What an alias stands for is visited at its anchor.
        if tree.span() != tree.source_span() {
            self.seen.push(tree.span());
            return true;
        }
        if let Some(text) = scalar(tree) {
            self.search_within(&text, tree.span());
            return true;
        }
        let (members, items) = (tree.members(), tree.items());
        self.visit_map(&members, name, in_secrets);
        let mut before = String::new();
        for item in &items {
            self.visit(item, name, in_secrets);
            let text = scalar(item).unwrap_or_default();
            if is_secret_argument(&before, &text) || is_secret(name, &text) {
                self.flag(item.span(), PASSWORD, &text);
            }
            before = text;
        }
        !(members.is_empty() && items.is_empty())
    }

    fn visit_map(&mut self, members: &[Member], name: &str, in_secrets: bool) {
        let field = |key: &str| Some(&members.iter().find(|it| it.key == key)?.value);
        let text_of = |key| field(key).and_then(Tree::as_str);
        let kind = text_of("kind");
        let is_of_secret = in_secrets || kind == Some("Secret");
        let label = text_of("name").or(text_of("key")).unwrap_or_default();
        // Beside these, `key` and `secretKey` tell where in a Secret to look.
        let selects = ["name", "secretName", "remoteRef"].map(|key| field(key).is_some());
        for member in members {
            let (key, tree, place) = (&member.key[..], &member.value, &member.key_span);
            if is_of_secret && matches!(key, "data" | "stringData") {
                let values = tree.members().into_iter().map(|member| member.value);
                for value in values.chain([tree.clone()]).filter_map(|it| scalar(&it)) {
                    if is_literal(&value) {
                        self.flag(place.clone(), SECRET_DATA, &value);
                    }
                }
            }
            if key.ends_with("/last-applied-configuration")
                && scalar(tree).is_some_and(|text| !self.is_blanked(tree, &text))
            {
                self.flag(place.clone(), APPLIED, "");
            }
            // Without a value the key stays unseen, since a comment beside it may have been one.
            if self.visit(tree, key, kind == Some("SecretList")) {
                self.search_within(key, place.clone());
            }
            let Some(value) = scalar(tree) else { continue };
            let is_reference = match key {
                "key" => selects.contains(&true),
                "secretKey" => selects[1..].contains(&true) || name.ends_with("Ref"),
                _ => false,
            };
            let is_named = is_secret(key, &value)
                || is_secret(&format!("{}.{key}", tail(name)), &value)
                || key == "value" && is_secret(label, &value);
            if is_named && !(is_reference && is_object_name(&value.replace('_', "-"))) {
                self.flag(tree.span(), PASSWORD, &value);
            }
        }
    }

    /// Whether it is as trimming leaves a value that the verdict does not need.
    fn is_blanked(&self, tree: &Tree, text: &str) -> bool {
        text == super::REDACTED || self.text.get(tree.span()) == Some("\"\"")
    }

    fn flag(&mut self, place: Span, what: &'static str, value: &str) {
        self.found.push(Finding::new(place.start, what, value));
    }

    /// A value may be a command, a script, or a whole file of its own.
    fn search_within(&mut self, text: &str, place: Span) {
        let may_be_file = text.contains('\n') || text.starts_with(['{', '[']);
        let found = match may_be_file && self.nesting < MAX_NESTING {
            true => scan(text, self.nesting + 1),
            false => loose::scan(text, false),
        };
        let is_block = !found.is_empty() && self.text[place.start..].starts_with('|');
        let lines = is_block.then(|| Lines::of(text));
        self.found.extend(found.into_iter().map(|finding| Finding {
            offset: place.start,
            lines_below: lines.as_ref().map_or(0, |lines| finding.line(lines)),
            ..finding
        }));
        self.seen.push(place);
    }

    /// Comments, broken documents, the earlier of two equal keys, and whatever is no YAML at all.
    fn search_the_rest(&mut self) {
        self.seen.sort_unstable_by_key(|span| span.start);
        let (mut start, end) = (0, self.text.len());
        for seen in self.seen.iter().chain([&(end..end)]) {
            let unseen = self.text.get(start..seen.start).unwrap_or_default();
            let found = loose::scan(unseen, false).into_iter();
            self.found.extend(found.map(|finding| Finding {
                offset: start + finding.offset,
                ..finding
            }));
            start = start.max(seen.end);
        }
    }
}

/// A string or a number.
fn scalar(tree: &Tree) -> Option<String> {
    let is_leaf = || tree.items().is_empty() && tree.members().is_empty();
    let number = || Some(is_leaf().then(|| tree.to_value())?.as_number()?.to_string());
    tree.as_str().map(String::from).or_else(number)
}
