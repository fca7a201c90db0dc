//! `healthpad lsp`, spoken to as an editor does.

mod cases;
mod editor;
mod findings;
mod neovim;
mod protocol;
mod writing;

const KEY: &str = "resource.customizations.health.example.com";

const SCRIPT: &str = r#"local status = obj.status or {}
if status.phase == "Ready" then
  return { status = "Healthy", message = "Up" }
end
return { status = "Progressing", message = "Waiting" }
"#;

const SUITE: &str = "tests:
- inputPath: testdata/ready.yaml
  healthStatus: {status: Healthy, message: Up}
- inputPath: testdata/new.yaml
  healthStatus: {status: Progressing, message: Waiting}
";

const READY: &str =
    "apiVersion: example.com/v1\nkind: Widget\nstatus: {phase: Ready, pod-count: 2}\n";
const NEW: &str = "apiVersion: example.com/v1\nkind: Widget\nstatus: {phase: New}\n";

const FLUX: &str = "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: widgets}
spec:
  values: {password: hunter2hunter2}
  healthCheckExprs:
    - apiVersion: example.com/v1
      kind: Widget
      current: status.phase == 'Ready'
";

/// Helm values with a script for each of some kinds. The first one's key is on line 3.
fn values(checks: &[(&str, &str)]) -> String {
    let entry = |(kind, script): &(&str, &str)| {
        let lines = script.lines().map(|line| format!("      {line}\n"));
        format!("    {KEY}_{kind}: |\n{}", String::from_iter(lines))
    };
    format!(
        "configs:\n  cm:\n{}",
        String::from_iter(checks.iter().map(entry))
    )
}
