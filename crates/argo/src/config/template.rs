//! Configurations that are still templates.

use healthpad_manifest::{Diagnostic, TEMPLATE, Tree, first_tree};

use super::{CUSTOMIZATIONS, Embedded};

/// Terraform's syntax, and Helm's where the YAML reader did not already name it.
pub(super) fn name_template(file: &Embedded, error: Diagnostic) -> Diagnostic {
    let Some(at) = error.location.as_ref().filter(|_| !error.is_template) else {
        return error;
    };
    let text = file.text();
    let start = text[..at.span.start].rfind('\n').unwrap_or(0);
    let start = text[..start].rfind('\n').unwrap_or(0);
    let end = text[at.span.start..]
        .find('\n')
        .map_or(text.len(), |end| at.span.start + end);
    let message = match &text[start..end] {
        near if near.contains("${") || near.contains("%{") => {
            "`${ … }` or `%{ … }` makes this a Terraform template. Render it first."
        }
        near if near.contains("{{") => TEMPLATE,
        _ => return error,
    };
    Diagnostic {
        message: message.into(),
        ..error.as_template()
    }
}

/// Reads values that an ApplicationSet fills in, as long as no check depends on a placeholder.
pub(super) fn tree_around_placeholders(text: &str) -> Result<Option<Tree>, Diagnostic> {
    first_tree(text).or_else(|error| match without_placeholders(text) {
        Some(masked) if masked != text => first_tree(&masked),
        _ => Err(error),
    })
}

/// The text with filler for each `{{ … }}` outside its blocks, so that every span stays.
fn without_placeholders(text: &str) -> Option<String> {
    let (mut masked, mut block, mut open_branches) = (String::new(), None, 0_usize);
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        block.take_if(|key| !content.is_empty() && indent <= *key);
        let is_setting = line.contains(CUSTOMIZATIONS);
        if is_setting && open_branches > 0 {
            return None;
        }
        let is_kept = block.is_some() || is_setting;
        let header = line.split(" #").next().unwrap_or_default().trim_end();
        if block.is_none()
            && header
                .trim_end_matches(['-', '+', '2'])
                .ends_with(['|', '>'])
        {
            block = Some(indent);
        }
        if is_kept || !line.contains("{{") {
            masked += line;
            continue;
        }
        let (mut rest, start) = (line, masked.len());
        while let Some((before, opened)) = rest.split_once("{{") {
            let (inside, after) = opened.split_once("}}")?;
            match inside.trim_matches(['-', ' ']).split(' ').next() {
                Some("if" | "range" | "with") => open_branches += 1,
                Some("end") => open_branches = open_branches.saturating_sub(1),
                _ => {}
            }
            masked += before;
            masked += &"x".repeat(inside.len() + "{{}}".len());
            rest = after;
        }
        masked += rest;
        // A line that is nothing but template becomes a comment.
        if content.starts_with("{{") && !masked[start..].contains(':') {
            masked.replace_range(start + indent..=start + indent, "#");
        }
    }
    Some(masked)
}
