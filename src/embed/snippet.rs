use healthpad_ide::Workspace;

use super::{QUERY, with_query};
use crate::storage::title_of;

/// The HTML that embeds a workspace, given its link.
pub fn snippet(workspace: &Workspace, link: &str) -> String {
    let src = escaped(&with_query(link, &format!("?{QUERY}")));
    let title = escaped(&title_of(workspace));
    format!(
        r#"<iframe src="{src}" title="healthpad: {title}" width="600" height="400" loading="lazy" style="max-width: 100%; border: 0"></iframe>"#
    )
}

/// Also of what Markdown, or the template language of a site's generator, would act on.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' | '`' | '{' | '}' | '\0'..' ' => {
            format!("&#{};", u32::from(c))
        }
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
