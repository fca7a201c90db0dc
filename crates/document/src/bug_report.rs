//! What is on show, as Markdown to paste into an issue.

use healthpad_check::Outcome;

use crate::Workspace;

impl Workspace {
    /// The check and the resource on show, their outcome and a link.
    pub fn bug_report(&self, outcome: &Outcome, link: Option<&str>) -> String {
        let title = match outcome {
            Outcome::ScriptError(_) => "Unknown (the script failed)",
            _ => outcome.word().unwrap_or("none"),
        };
        let (message, script) = (outcome.message(), self.check_file());
        let title = if title.is_empty() {
            "empty status"
        } else {
            title
        };
        let (language, libraries) = match (script.ends_with(".lua"), self.settings.open_libs) {
            (true, true) => ("lua", " (`useOpenLibs: true`)"),
            (true, false) => ("lua", " (`useOpenLibs: false`)"),
            (false, _) => ("yaml", ""),
        };
        let has_check = self.has_text(script);
        let sections = [
            Some(format!("**Verdict: {title}**\n")),
            (!message.is_empty()).then(|| fenced("text", message)),
            has_check.then(|| format!("**Script**{libraries}\n")),
            has_check.then(|| fenced(language, &self.text(script))),
            Some("**Resource**\n".to_owned()),
            Some(fenced("yaml", &self.text(self.shown_resource()))),
            link.map(|link| format!("[Open in healthpad](<{link}>)\n")),
        ];
        let sections: Vec<_> = sections.into_iter().flatten().collect();
        sections.join("\n")
    }
}

/// The fence is longer than any in the text, which therefore cannot end it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let text = text.trim_end_matches(['\r', '\n']);
    format!("{fence}{language}\n{text}\n{fence}\n")
}
