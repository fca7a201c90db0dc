// What `lint --fix` takes on a configuration in which every script needs it.
import { execFileSync } from "node:child_process";
import { HEALTHPAD, quantile, scratch, timed } from "./command.js";

const SCRIPT = `local status = obj.status or {}
local ready = {}
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    ready = condition
  end
end
local observed = ready.observedGeneration or status.observedGeneration
if observed and observed != obj.metadata.generation then
  return { status = "Progressing", message = "The spec has changed" }
end
if ready.status == "True" then
  return { status = "healthy", message = ready.message }
end
return { status = "Progressing", message = "Waiting to become ready" }`;

function configuration(entries) {
  const block = SCRIPT.replaceAll(/^/gm, "    ");
  const entry = (_, number) => `  resource.customizations.health.example.com_Kind${number}: |\n${block}\n`;
  return `kind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n${Array.from({ length: entries }, entry).join("")}`;
}

/** The median milliseconds. Each run needs the file as it was, and fails if a finding is left. */
function fixing(entries) {
  const times = Array.from({ length: 9 }, () => {
    const file = scratch("argocd-cm.yaml", configuration(entries));
    return timed(() => execFileSync(HEALTHPAD, ["lint", file, "--fix"]))[0];
  });
  return quantile(times, 0.5);
}

export default function fix() {
  const [small, large] = [100, 1000].map(fixing);
  return [
    { name: "lint --fix on 1,000 entries", value: large, unit: "ms", budget: 2000 },
    { name: "  against 100 entries", value: large / small, unit: "×", budget: 12 },
  ];
}
