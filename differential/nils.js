// Health checks full of `nil`, among varying numbers of locals, which Argo CD up to 3.4 often miscompiles.
// Each reports in its message which of its locals are set, and which branches it took.
import { words } from "./random.js";

const FIELDS = words("obj.name obj.name obj.none obj.count obj.flag obj.list obj.metadata.name obj.metadata.none");
const HELPERS = `function same(x) return x end
function find(list, wanted) for _, item in ipairs(list) do if item == wanted then return item end end end
seen = ""
`;

export function nilIdioms(r) {
  let made = 0;
  const fresh = () => `v${made++}`;
  const mark = () => `seen = seen .. " ${made++}"`;
  const value = (locals) =>
    r.oneOf(
      () => r.pick(FIELDS),
      () => r.pick(FIELDS),
      () => r.pick([`"kiln"`, `""`, "0", "false", "{}", ...locals]),
      () => r.pick([`"a " .. obj.name`, "obj.count + 1", "tostring(obj.none)", "find(obj.list, 20)", "find(obj.list, 7)", "same(obj.name)"]),
    );
  const maybeNil = (locals) =>
    r.oneOf(
      () => "nil",
      () => `${r.pick([...FIELDS, ...locals])} or nil`,
      () => `${test(locals)} and ${value(locals)} or nil`,
      () => `${r.pick(FIELDS)} and ${value(locals)} or nil`,
    );
  const test = (locals) => {
    const subject = () => r.pick(locals.length && r.below(5) ? locals.slice(-4) : FIELDS);
    const nil = () => `${subject()} ${r.pick(["==", "~="])} nil`;
    return r.oneOf(nil, nil, nil, subject, () => `not ${subject()}`, () => `${subject()} == ${r.pick([`""`, `"kiln"`])}`, () => `${nil()} ${r.pick(["and", "or"])} ${nil()}`, () => `nil == ${subject()}`);
  };
  const declare = (locals, count, values) => {
    const names = Array.from({ length: count }, fresh);
    locals.push(...names);
    return `local ${names.join(", ")}${values ? ` = ${values}` : ""}`;
  };
  const block = (outer, depth, least, most) => {
    const locals = [...outer];
    return r.times(least, most, () => statement(locals, depth)).join("\n");
  };
  const statement = (locals, depth) => {
    const target = () => (locals.length ? r.pick(locals) : "g");
    const inner = (...more) => block([...locals, ...more], depth - 1, 1, 3);
    const simple = [
      () => declare(locals, 1, value(locals)),
      () => declare(locals, 1, maybeNil(locals)),
      () => declare(locals, 1 + r.below(2), r.pick(["", "", maybeNil(locals)])),
      () => `${target()} = ${maybeNil(locals)}`,
      () => `${target()} = ${value(locals)}`,
      () => `if ${test(locals)} then ${target()} = nil end`,
      () => `if ${test(locals)} then ${target()} = nil end`,
      () => `if ${test(locals)} then ${mark()} end`,
      () => `if ${test(locals)} then ${mark()} end`,
    ];
    const nested = [
      () => `if ${test(locals)} then\n${inner()}\nend`,
      () => `if ${test(locals)} then\n${inner()}\nelse\n${inner()}\nend`,
      () => `for _, item in ipairs(obj.list) do\n${inner("item")}\nend`,
      () => `for index = 1, 2 do\n${inner("index")}\nend`,
      () => `do\n${inner()}\nend`,
      () => r.pick([`${target()}, g = nil`, `g = #{ ${maybeNil(locals)}, nil }`, `g = same(${maybeNil(locals)}, nil)`, `g = function() return ${target()} end`]),
    ];
    return r.oneOf(...simple, ...simple, ...(depth ? nested : []));
  };
  const body = (locals) => {
    const start = r.times(0, 6, () => declare(locals, 1, value(locals)));
    const middle = r.times(3, 9, () => statement(locals, 2));
    const report = locals.map((name) => `seen = seen .. (${name} and " ${name}" or " -")`);
    return [...start, ...middle, ...report, `return { status = #seen % 2 == 0 and "Healthy" or "Degraded", message = seen }`].join("\n");
  };
  return HELPERS + (r.below(4) ? body([]) : `local function check(a, b)\n${body(["a", "b"])}\nend\nreturn (check(obj.name))`);
}
