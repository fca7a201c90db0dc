// The command beside the real argocd. ARGO_CD names a checkout of Argo CD, for its own health cases.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { commandsFor } from "../differential/commands.js";
import { HEALTHPAD, measure } from "./command.js";
import { SCRIPT, cloneSet } from "./resources.js";

/** Each takes argocd a good part of its one second. */
const WORKLOADS = {
  counting: "for i = 1, 1e7 do end",
  arithmetic: "local n = 0 for i = 1, 1500000 do if i % 3 == 0 then n = n + i * 2 else n = n - 1 end end",
  tables: `local list, count = {}, 0
    for i = 1, 1000 do list[i] = { type = "T" .. i, status = i % 2 == 0 and "True" or "False" } end
    for _ = 1, 1000 do for _, c in ipairs(list) do if c.status == "True" and c.type ~= "T2" then count = count + 1 end end end`,
  "globals and fields": "for i = 1, 1e6 do kind = obj.kind end",
  calls: "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end fib(28)",
  "joining strings": `local n = 0 for i = 1, 300000 do local s = "pod-" .. i .. ": ready" n = n + #s:sub(2, 6) end`,
  patterns: `for i = 1, 30000 do
    local s = string.format("%d of %d ready", i, 100)
    s:match("^(%d+) of (%d+)") s:upper():gsub("READY", "ok") end`,
};

export const workloads = Object.entries(WORKLOADS).map(([name, work]) => [name, `${work}\nreturn { status = "Healthy", message = "${name}" }`]);

function both(script, runs) {
  const { healthpad, argocd } = commandsFor({ script, resource: cloneSet(), openLibs: true });
  return { ours: measure(healthpad, runs), theirs: measure(argocd, runs) };
}

/** The share of its fuel that a workload burns, which `os.clock` tells. */
function fuelShare(name) {
  const script = `${WORKLOADS[name]}\nreturn { status = "Healthy", message = tostring(os.clock()) }`;
  const [command, ...words] = commandsFor({ script, resource: cloneSet(), openLibs: true }).healthpad;
  return Number(JSON.parse(execFileSync(command, words, { encoding: "utf8" })).message);
}

export default function beside() {
  const start = both(SCRIPT, 20);
  const { ours, theirs } = start;
  const scripts = workloads.flatMap(([name, script]) => {
    const { ours, theirs } = both(script, 5);
    const [ourWork, theirWork] = [ours.ms - start.ours.ms, theirs.ms - start.theirs.ms];
    return [
      { name: `Lua, ${name}: our time over argocd's`, value: ourWork / theirWork, unit: "×" },
      { name: "  healthpad, less start-up", value: ourWork, unit: "ms" },
      { name: "  its share of the fuel over that of argocd's second", value: fuelShare(name) / (theirWork / 1000), unit: "×" },
    ];
  });
  return [
    { name: "One evaluation: argocd's time over ours", value: theirs.ms / ours.ms, unit: "×", least: 50 },
    { name: "  healthpad", value: ours.ms, unit: "ms" },
    { name: "  argocd", value: theirs.ms, unit: "ms" },
    { name: "One evaluation: argocd's memory over ours", value: theirs.mb / ours.mb, unit: "×", least: 10 },
    { name: "  healthpad", value: ours.mb, unit: "MB" },
    { name: "  argocd", value: theirs.mb, unit: "MB" },
    ...bundledCases(theirs.ms),
    ...scripts,
  ];
}

function bundledCases(oneRun) {
  if (!process.env.ARGO_CD) return [];
  const root = join(process.env.ARGO_CD, "resource_customizations");
  const files = readdirSync(root, { recursive: true }).map((file) => join(root, file));
  const suites = files.filter((file) => file.endsWith("health_test.yaml"));
  const { ms } = measure([HEALTHPAD, "test", ...suites]);
  return [
    { name: `Argo CD's ${suites.length} health suites, in runs of argocd`, value: ms / oneRun, unit: "×", budget: 2 },
    { name: "  healthpad", value: ms, unit: "ms" },
  ];
}
