// Whole checks: what a script returns, how a resource is typed, and the examples on changed fixtures.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { words } from "./random.js";

export const RESOURCE = `apiVersion: example.com/v1
kind: Widget
metadata: { name: demo }
name: kiln
count: 3
flag: true
list: [10, 20, 30]
`;

export function returnedValue(r) {
  const value = () => r.pick(words(`"Healthy" "Degraded" "Suspended" "healthy" "" "text" 3 true {} {1} nil obj.list 0/0 print`));
  const field = () => `${r.pick(["status =", "status =", "message =", "message =", "Status =", "MESSAGE =", "other =", "[2] =", ""])} ${value()}`;
  const table = () => `{ ${r.times(0, 3, field).join(", ")} }`;
  const returned = r.times(1, 2, () => r.oneOf(table, table, table, value));
  return { script: `return ${returned.join(", ")}`, resource: RESOURCE, openLibs: Boolean(r.below(2)) };
}

/** An error within calls of every kind, for its traceback. */
export function failing(r) {
  const faults = [`error("no")`, "local x = obj.status.phase", "assert(obj.none)", "ipairs(obj.none)", "obj.none()", `local x = obj.name .. obj.none`,
    `table.concat({ {} })`, `return error("no")`, `obj.name:rep()`, `math.floor("2.5") error(type(actionParams))`, "math.random(0)"];
  const calls = [
    (body) => `local function inner()\n${body}\nend\ninner()`,
    (body) => `function outer()\n${body}\nend\nreturn outer()`,
    (body) => `local t = {}\nfunction t:method()\n${body}\nend\nt:method()`,
    (body) => `local t = { function()\n${body}\nend }\nt[1]()`,
    (body) => `table.sort({ 1, 2 }, function()\n${body}\nend)`,
    (body) => `for _ in function()\n${body}\nend do end`,
    (body) => `local x = setmetatable({}, { __index = function()\n${body}\nend }).key`,
    (body) => `local function deep(n)\nif n > 0 then deep(n - 1) end\n${body}\nend\ndeep(${r.pick([2, 30])})`,
  ];
  const script = r.times(0, 3, () => r.pick(calls)).reduce((body, call) => call(body), r.pick(faults));
  return { script, resource: RESOURCE, openLibs: true };
}

const SCALARS = words(`yes No ON off y N True FALSE tRue ~ null Null nil 0 -0 007 0o17 0x1F 0b101 08 1_000 +12 1. .5 -.5e3 1e3 1E+400
  9007199254740993 18446744073709551616 12:30:45 2026-01-15 2026-01-15T12:00:00Z 1.2.3 0.1 100m 1Gi = a#b a:b "yes" '010' "\\u00e9\\t"`);

export function typedResource(r) {
  const scalar = () => r.pick(["", "", "", "", "", "!!str "]) + r.pick(SCALARS);
  const item = () =>
    r.oneOf(
      () => `- ${scalar()}`,
      () => `- ${scalar()} # note`,
      () => `- ${r.pick(SCALARS.slice(0, -3))} ${r.pick(SCALARS)}`,
      () => `- [${r.pick(SCALARS)}]`,
      () => `- ${r.pick(["|", ">", "|-", ">+"])}\n  ${scalar()}\n  ${scalar()}\n`,
    );
  const script = `local lines = {}
for _, item in ipairs(obj.items_) do
  if type(item) == "table" then item = item[1] end
  lines[#lines + 1] = type(item) .. " " .. string.format("%q", tostring(item))
end
return { status = "Healthy", message = table.concat(lines, "; ") }`;
  const resource = `${RESOURCE}items_:\n${r.times(4, 12, item).join("\n")}\n`;
  return { script, resource: r.below(4) ? resource : resource.replaceAll("\n", "\r\n"), openLibs: true };
}

const fixtures = readdirSync("examples", { recursive: true })
  .filter((file) => /^[^/]+\/[^/]+\/testdata\/.*\.yaml$/.test(file))
  .map((file) => join("examples", file))
  .filter((file) => existsSync(join(dirname(file), "../health.lua")))
  .sort();
const readsClock = (script) => /\bos\b/.test(script);

export function changedFixture(r) {
  const fixture = r.pick(fixtures);
  const script = readFileSync(join(dirname(fixture), "../health.lua"), "utf8");
  if (readsClock(script)) return changedFixture(r);
  const resource = parse(readFileSync(fixture, "utf8"));
  r.times(1, 3, () => {
    const [holder, key] = r.pick([[resource, "status"], ...places(resource.spec), ...places(resource.status)]);
    holder[key] = r.pick([undefined, undefined, null, 0, 2, 1.5, "2", "False", true, [], {}]);
  });
  return { script, resource: JSON.stringify(resource), openLibs: false };
}

function places(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]);
}
