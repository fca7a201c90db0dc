// Writing many checks into one file.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { HEALTHPAD, quantile, scratch, timed } from "./command.js";

const SCRIPT = readFileSync("examples/example.com/Widget/health.lua", "utf8");
const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n";

const indent = (text, depth) => text.replace(/^(?=.)/gm, " ".repeat(depth));
const each = (count, entry) => Array.from({ length: count }, (_, number) => entry(number)).join("");
const split = (count, script) => HEAD + each(count, (n) => `  resource.customizations.health.g${n}.example.com_K: |\n${indent(script, 4)}`);
const nested = (count, script) =>
  `${HEAD}  resource.customizations: |\n${each(count, (n) => `    g${n}.example.com/K:\n      health.lua: |\n${indent(script, 8)}`)}`;

const FILES = {
  "replacing split keys": (count) => split(count, `-- Old.\n${SCRIPT}`),
  "replacing nested entries": (count) => nested(count, `-- Old.\n${SCRIPT}`),
  "adding keys": () => HEAD,
};

/** The median of five runs, each on a fresh file. */
function time(count, file) {
  const source = scratch("checks.yaml", split(count, SCRIPT));
  const runs = Array.from({ length: 5 }, () => {
    const target = scratch("argocd-cm.yaml", file(count));
    return timed(() => execFileSync(HEALTHPAD, ["export", source, "--into", target], { stdio: "pipe" }))[0];
  });
  return quantile(runs, 0.5);
}

export default function into() {
  return Object.entries(FILES).flatMap(([name, file]) => {
    const [small, large] = [100, 1000].map((count) => time(count, file));
    return [
      { name: `export --into, ${name}: 100 checks`, value: small, unit: "ms", budget: 2000 },
      { name: "  1,000 checks", value: large, unit: "ms", budget: 2000 },
      { name: "  ten times the checks", value: large / small, unit: "×", budget: 12 },
    ];
  });
}
