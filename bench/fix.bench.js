// What `lint --fix` takes on a configuration in which every script needs it.
import { execFileSync } from "node:child_process";
import { HEALTHPAD, quantile, scratch, timed } from "./command.js";
import { readyCheck } from "./resources.js";

const SCRIPT = readyCheck({ unequal: "!=", status: "healthy", waiting: "Waiting to become ready" });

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
