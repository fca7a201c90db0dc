//! The core's values as the protocol has them. Users' text goes as plain text, never as Markdown.

use std::collections::HashMap;

use gen_lsp_types::{self as lsp, Position, Range, TextEdit, Uri};
use healthpad_ide::editor::{Failure, Lens, Positions, QuickFix};
use healthpad_ide::{Choice, Completion, Diagnostic, Edit, Hover, Severity, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::playground;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Any other scheme than `file` gives a name that is on no disk.
pub fn path_of(uri: &Uri) -> String {
    let Some(rest) = uri.0.strip_prefix("file://") else {
        return uri.0.split('?').next().unwrap_or_default().into();
    };
    let path = percent_decode_str(rest).decode_utf8_lossy();
    match path.strip_prefix('/') {
        // Such as `/c:/checks`.
        Some(on_drive) if cfg!(windows) => on_drive.into(),
        Some(_) => path.into(),
        None => format!("//{path}"),
    }
}

fn uri_of(path: &str) -> Uri {
    let path = match cfg!(windows) {
        true => format!("/{}", path.replace('\\', "/")),
        false => path.into(),
    };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS)).into()
}

pub fn offset(position: Position, positions: &Positions) -> usize {
    positions.offset(position.line, position.character)
}

fn range(span: &Span, positions: &Positions) -> Range {
    let [start, end] = [span.start, span.end].map(|offset| {
        let (line, character) = positions.position(offset);
        Position { line, character }
    });
    Range { start, end }
}

pub fn edits(edits: Vec<Edit>, positions: &Positions) -> Vec<TextEdit> {
    let edit = |edit: Edit| TextEdit {
        range: range(&edit.span, positions),
        new_text: edit.text,
    };
    edits.into_iter().map(edit).collect()
}

pub fn diagnostic(finding: &Diagnostic, positions: &Positions) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range: range(&finding.span().unwrap_or_default(), positions),
        severity: Some(match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            Severity::Warning => lsp::DiagnosticSeverity::Warning,
        }),
        code: Some(lsp::Code::String(finding.rule.clone())),
        source: Some("healthpad".into()),
        message: lsp::Message::String(finding.in_full()),
        ..lsp::Diagnostic::default()
    }
}

pub fn failure(failure: &Failure, positions: &Positions) -> lsp::Diagnostic {
    let case = failure.case.as_ref().map(|(suite, span)| {
        vec![lsp::DiagnosticRelatedInformation {
            location: lsp::Location {
                uri: uri_of(suite.name()),
                range: range(span, &Positions::of(suite)),
            },
            message: "The case".into(),
        }]
    });
    lsp::Diagnostic {
        related_information: case,
        ..diagnostic(&failure.finding, positions)
    }
}

pub fn quick_fix(
    QuickFix { finding, fix }: QuickFix,
    uri: &Uri,
    positions: &Positions,
) -> lsp::CodeAction {
    let changes = HashMap::from([(uri.clone(), edits(fix.edits, positions))]);
    lsp::CodeAction {
        title: fix.title,
        kind: Some(lsp::CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic(&finding, positions)]),
        is_preferred: Some(fix.is_safe),
        edit: Some(lsp::WorkspaceEdit {
            changes: Some(changes),
            ..lsp::WorkspaceEdit::default()
        }),
        ..lsp::CodeAction::default()
    }
}

pub fn lens(lens: &Lens, uri: &Uri, positions: &Positions) -> lsp::CodeLens {
    lsp::CodeLens {
        // A lens must keep to one line.
        range: range(&(lens.span.start..lens.span.start), positions),
        command: Some(playground::command(&lens.text, uri, &lens.opens)),
        data: None,
    }
}

pub fn completion(
    Completion { span, choices }: Completion,
    positions: &Positions,
) -> Vec<lsp::CompletionItem> {
    let item = |(position, choice): (usize, Choice)| {
        let dot = if choice.takes_dot { "." } else { "" };
        let edit = TextEdit {
            range: range(&(span.start - dot.len()..span.end), positions),
            new_text: choice.text,
        };
        lsp::CompletionItem {
            filter_text: Some(format!("{dot}{}", choice.label)),
            sort_text: Some(format!("{position:04}")),
            label: choice.label,
            detail: Some(choice.detail).filter(|detail| !detail.is_empty()),
            documentation: choice.about.map(lsp::Documentation::String),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(edit)),
            ..lsp::CompletionItem::default()
        }
    };
    choices.into_iter().enumerate().map(item).collect()
}

pub fn hover(hover: Hover, positions: &Positions) -> lsp::Hover {
    let values = Some(hover.values.join("\n")).filter(|values| !values.is_empty());
    let paragraphs = [Some(hover.path), hover.about, values];
    lsp::Hover {
        contents: lsp::Contents::MarkupContent(lsp::MarkupContent {
            kind: lsp::MarkupKind::PlainText,
            value: Vec::from_iter(paragraphs.into_iter().flatten()).join("\n\n"),
        }),
        range: Some(range(&hover.span, positions)),
    }
}
