// argocd takes a quarter of a second to start, so many scripts share a run. Each is loaded as a chunk
// of its own, which has its own registers and so meets the `nil` fault just as it would alone.
import assert from "node:assert";
import { parse } from "yaml";
import { RESOURCE } from "./checks.js";
import { ours, theirs } from "./commands.js";

const PER_RUN = 50;

const inBatches = (items, each) =>
  Array.from({ length: Math.ceil(items.length / PER_RUN) }, (_, index) => items.slice(index * PER_RUN, (index + 1) * PER_RUN)).flatMap(each);

/**
 * Gives one line of plain ASCII for each script.
 * `shown` is a global, because gopher-lua's closures stop sharing locals once pcall has caught an error.
 */
const showing = (scripts) => `local lines = {}
function show(...)
  for position = 1, select("#", ...) do
    local value = select(position, ...)
    local kind = type(value)
    local text = (kind == "table" or kind == "function") and kind or tostring(value)
    shown[#shown + 1] = kind == "string" and "'" .. text .. "'" or text
  end
  shown[#shown + 1] = "|"
end
for _, source in ipairs({ ${scripts.map((script) => `[==[${script}]==]`).join(", ")} }) do
  shown = {}
  local chunk = loadstring(source)
  if chunk then show(pcall(chunk)) else show("syntax error") end
  local line = table.concat(shown, " "):gsub(": 0x%x+", ": ADDRESS")
  lines[#lines + 1] = line:gsub("[^ -~]", function(byte) return "\\\\" .. byte:byte() end)
end
return { status = "Healthy", message = table.concat(lines, "\\n") }`;

/** For scripts that call `show`. */
export function compareShown(all, flags) {
  return inBatches(all, function compare(scripts) {
    const check = { script: showing(scripts), resource: RESOURCE, openLibs: true };
    const { healthpad, isWarned } = ours(check, flags);
    const [ourLines, theirLines] = [healthpad, theirs(check)].map((answer) => answer.replace(/^Healthy: /, "").split("\n"));
    if (scripts.length === 1) return [{ input: scripts[0], healthpad: ourLines.join("\n"), argocd: theirLines.join("\n"), isWarned }];
    if ([ourLines, theirLines].some((lines) => lines.length !== scripts.length)) return scripts.flatMap((script) => compare([script]));
    assert(!theirLines.includes(""), "every script shows at least how it ended");
    // A warning may be another script's.
    return scripts.flatMap((input, line) =>
      ourLines[line] === theirLines[line] ? [{ input, healthpad: ourLines[line], argocd: theirLines[line] }] : compare([input]),
    );
  });
}

const BETWEEN = "\n--8<--\n";
const JUDGING = `local answers = {}
for index, check in ipairs(obj.checks) do
  local chunk = setfenv(loadstring(check.script), setmetatable({ obj = check.resource }, { __index = _G }))
  local ok, result = pcall(chunk)
  if not ok then answers[index] = "error: " .. tostring(result)
  elseif type(result) ~= "table" then answers[index] = "no table"
  else answers[index] = tostring(result.status) .. ": " .. tostring(result.message or "") end
end
return { status = "Healthy", message = table.concat(answers, ${JSON.stringify(BETWEEN)}) }`;

/**
 * For whole checks, each with healthpad's own answer to it. A shared run only stands in for argocd's answer
 * where it agrees, as it has no lookup and no tracebacks: otherwise the check that is `alone` gets its own.
 */
export function compareJudged(all) {
  const read = (text) => parse(text.replace(/\n---[^]*?\nkind:[^]*/, ""), { logLevel: "silent", uniqueKeys: false });
  return inBatches(all, (batch) => {
    const checks = batch.map(({ script, resource }) => ({ script, resource: read(resource) }));
    const resource = JSON.stringify({ ...parse(RESOURCE), checks });
    const answers = theirs({ script: JUDGING, resource, openLibs: true }).replace(/^Healthy: /, "").split(BETWEEN);
    return batch.map(({ alone, ...result }, index) => {
      const agrees = answers.length === batch.length && answers[index] === result.healthpad.split("\nstack traceback:")[0];
      return { ...result, argocd: agrees ? result.healthpad : theirs(alone) };
    });
  });
}
