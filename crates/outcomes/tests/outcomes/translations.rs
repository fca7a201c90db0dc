use healthpad_outcomes::{Table, Target};

use crate::translated;

const SCRIPT: &str = r#"if obj.spec.paused == true then return { status = "Suspended" } end
if obj.status == nil then return { status = "Progressing" } end
if obj.status.phase == "Failed" or obj.status.phase == "Lost" then return { status = "Degraded" } end
for _, c in ipairs(obj.status.conditions or {}) do
  if c.type == "Ready" and c.status == "True" then return { status = "Healthy" } end
end
return { status = "Progressing" }"#;

fn text(script: &str, target: Target) -> String {
    translated(&Table::of(script).unwrap(), target).unwrap()
}

#[test]
fn flux_gets_three_short_expressions() {
    assert_eq!(
        text(SCRIPT, Target::Flux),
        "\
# healthpad: ignore no-status
healthCheckExprs:
- apiVersion: example.com/v1
  kind: Widget
  inProgress: spec.?paused.orValue(false) == true
  failed: status.?phase.orValue('') in ['Failed', 'Lost']
  current: >-
    status.?conditions.orValue([]).exists(c,
      c.?type.orValue('') == 'Ready' && c.?status.orValue('') == 'True')
"
    );
}

#[test]
fn eno_has_no_optionals_and_asks_for_each_field_once() {
    let script = r#"local up = obj.status and obj.status.phase == "Up" and obj.status.ready == obj.metadata.generation
        return { status = up and obj.status.ready and "Healthy" or "Degraded" }"#;
    let text = text(script, Target::Eno);
    assert!(
        text.starts_with("eno.azure.io/readiness: ") && !text.contains(".?"),
        "{text}"
    );
    assert_eq!(text.matches("has(self.status)").count(), 1, "{text}");
}

#[test]
fn the_script_s_texts_stay_texts() {
    let script = r#"local label = obj.metadata.labels["a/b"]
        return { status = label == "it's ${x}: #1\n\\" and obj.status["in"] == "é" and "Healthy" or "Progressing" }"#;
    let text = text(script, Target::Flux);
    for part in [
        r"[?'a/b']",
        r"'it\'s \u0024{x}: #1\u000a\\'",
        "status[?'in']",
        r"'\u00e9'",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_sum_has_a_table_but_no_cel() {
    let script = r#"local sum = 0
        for _, set in ipairs(obj.spec.sets) do sum = sum + set.count end
        if sum == obj.status.nodes then return { status = "Healthy" } end
        return { status = "Progressing" }"#;
    let refusal = translated(&Table::of(script).unwrap(), Target::Flux).unwrap_err();
    assert!(
        refusal.line == 3 && refusal.why.contains("add up"),
        "{refusal:?}"
    );
}
