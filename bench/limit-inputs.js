// For each limit that refuses, an input just below it and one far above. `says` is in the verdict.
const RESOURCE = "apiVersion: a.io/v1\nkind: A\nmetadata: { name: a }\n";
const HEALTHY = ' return { status = "Healthy" }';
const WORKS = /Healthy/;
const TIMES_OUT = /deadline exceeded/;
const MEMORY = /256 MiB of memory/;

const lua = (name, script, says) => ({ name, check: script, resource: () => RESOURCE, says });
const yaml = (name, rest, says) => ({ name, check: () => HEALTHY, resource: () => RESOURCE + rest(), says });
const cel = (name, expression, says) => ({
  ...lua(name, () => JSON.stringify({ "eno.azure.io/readiness": expression() }), says),
  isEno: true,
});
const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const aliases = (levels) =>
  Array.from({ length: levels }, (_, level) => `a${level}: &a${level} [${Array(9).fill(level ? `*a${level - 1}` : 1)}]\n`).join("");

export const inputs = [
  lua("a script of 255 kB", () => "x = 1 + 2\n".repeat(25_500) + HEALTHY, WORKS),
  lua("a script of 30 MB", () => "x = 1 + 2\n".repeat(3e6), /script size limit/),
  lua("tables 62 deep", () => `x = ${nested("{", "", "}", 62)}${HEALTHY}`, WORKS),
  lua("tables 50,000 deep", () => `x = ${nested("{", "", "}", 50_000)}`, /limit/),
  lua("a chain of 195", () => `x = 1${"+1".repeat(195)}${HEALTHY}`, WORKS),
  lua("a chain of 50,000", () => `x = 1${"+1".repeat(50_000)}`, /limit/),
  lua("an endless loop", () => "while true do end", TIMES_OUT),
  lua("one that counts", () => "for i = 1, 1e18 do end", TIMES_OUT),
  lua("one that reads fields", () => "while true do x = obj.kind .. 1 end", TIMES_OUT),
  lua("one in pcall", () => "while true do pcall(function() while true do end end) end", TIMES_OUT),
  lua("one that prints", () => 'while true do print("x") end', TIMES_OUT),
  lua("one that makes coroutines", () => "while true do coroutine.wrap(function() end)() end", TIMES_OUT),
  lua("one that loads chunks", () => 'while true do loadstring("x = 1") end', TIMES_OUT),
  lua("a pattern that backtracks", () => 'x = ("a"):rep(1e5):find("a-a-a-a-b")', TIMES_OUT),
  lua("endless recursion", () => "local function f() return 1 + f() end f()", /stack overflow/),
  lua("a string of 200 MB", () => `x = ("x"):rep(2e8)${HEALTHY}`, WORKS),
  lua("a string of 10 GB", () => 'x = ("x"):rep(1e10)', MEMORY),
  lua("a string that doubles", () => 's = "x" while true do s = s .. s end', MEMORY),
  lua("a list of tables", () => "t = {} for i = 1, 1e9 do t[i] = {} end", /256 MiB of memory|deadline/),
  lua("a list of numbers", () => "t = {} for i = 1, 1e9 do t[i] = i end", /256 MiB of memory|deadline/),
  lua("a result of 16 MB", () => 'return { status = "Healthy", message = ("x"):rep(16e6) }', WORKS),
  lua("a result of 200 MB", () => 'return { message = ("x"):rep(2e8) }', /larger than 16 MiB/),
  lua("a result 100,000 deep", () => "t = {} for i = 1, 1e5 do t = { t } end return t", /500 levels/),
  yaml("a resource of 15 MB", () => `d:\n${"- { name: abcdefgh, value: 12345678, other: text here }\n".repeat(270_000)}`, WORKS),
  yaml("a resource of 30 MB", () => "# thirty bytes in each line..\n".repeat(1e6), /size limit of 16 MiB/),
  yaml("lists 198 deep", () => `d: ${nested("[", "", "]", 198)}`, WORKS),
  yaml("lists a million deep", () => `d: ${nested("[", "", "]", 1e6)}`, /nesting limit/),
  yaml("1.99 million values", () => `d:\n${"- 1\n".repeat(1_990_000)}`, WORKS),
  yaml("4 million values", () => `d:\n${"- 1\n".repeat(4e6)}`, /value limit/),
  yaml("aliases for 600,000 values", () => aliases(6), WORKS),
  yaml("aliases for 9^30 values", () => aliases(30), /value limit/),
  cel("an expression of 99 kB", () => `'${"x".repeat(99_000)}' != ''`, /Every check passes/),
  cel("an expression of 4 MB", () => `${"1+".repeat(2e6)}1`, /longer than 1 MiB/),
  cel("brackets 98 deep", () => nested("(", "true", ")", 98), /Every check passes/),
  cel("brackets 40,000 deep", () => nested("(", "true", ")", 40_000), /limit/),
  cel("a loop in a loop", () => "lists.range(999999).all(a, lists.range(999999).all(b, b >= 0))", /million steps/),
  cel("lists in a loop", () => "lists.range(999999).map(a, lists.range(999)).size() > 0", /million steps/),
];
