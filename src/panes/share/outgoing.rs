use healthpad_ide::{Secret, Workspace};

use crate::address;

/// Firefox opens no longer address, and Chromium none of twice the length.
const MAX_URL_CHARACTERS: usize = 1 << 20;

/// A workspace that is ready to be sent.
pub struct Outgoing {
    pub workspace: Workspace,
    /// Or why there can be none.
    pub link: Result<String, String>,
    pub secrets: Vec<Secret>,
}

impl Outgoing {
    pub fn of(workspace: Workspace) -> Outgoing {
        Outgoing {
            link: link_to(&workspace),
            secrets: workspace.secrets(),
            workspace,
        }
    }
}

fn link_to(workspace: &Workspace) -> Result<String, String> {
    let fragment = workspace.to_fragment().map_err(|error| error.to_string())?;
    let link = address::url_with(Some(&fragment));
    if link.len() > MAX_URL_CHARACTERS {
        return Err(format!(
            "It would be over the address limit of {MAX_URL_CHARACTERS} characters: send the file."
        ));
    }
    Ok(link)
}
