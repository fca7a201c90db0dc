use std::path::Path;
use std::process::{Command, Stdio};

use super::{SCRIPT, values};
use crate::support::Project;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// What a user does: sees the mistake, goes there, takes the fix, and saves once it is gone.
const SESSION: &str = r#"
local function await(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end), "no " .. count .. " findings")
end
vim.cmd.edit("values.yaml")
await(1)
local found = vim.diagnostic.get(0)[1]
local line = vim.fn.getline(found.lnum + 1)
io.stdout:write(found.lnum + 1, " ", line:sub(found.col + 1, found.end_col), " ", found.code)
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
await(0)
vim.cmd.write()
"#;

#[test]
fn a_mistake_in_helm_values_is_shown_fixed_and_gone() {
    let found = Command::new(format!("{ROOT}/scripts/find-neovim"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(found.status.success());
    let docs = std::fs::read_to_string(format!("{ROOT}/docs/editor.md")).unwrap();
    let setup = docs.split("```lua").nth(1).unwrap().split("```").next();
    let script = SCRIPT.replace(
        "{ status = \"Healthy\", message = \"Up\"",
        "{ message = \"🚀\", status = \"Healthy\"",
    );
    let right = values(&[("Widget", &script)]).replace('\n', "\r\n");
    let project = Project::with(&[
        ("init.lua", setup.unwrap()),
        ("session.lua", SESSION),
        ("values.yaml", &right.replace("Healthy", "healthy")),
    ]);

    let ran = Command::new(String::from_utf8(found.stdout).unwrap().trim())
        .args(["--headless", "-u", "init.lua", "-l", "session.lua"])
        .current_dir(project.path(""))
        .env_clear()
        .env("HOME", project.path(""))
        .env(
            "PATH",
            Path::new(env!("CARGO_BIN_EXE_healthpad")).parent().unwrap(),
        )
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    assert_eq!(
        String::from_utf8_lossy(&ran.stdout),
        "6 \"healthy\" invalid-status"
    );
    assert_eq!(project.read("values.yaml"), right);
}
