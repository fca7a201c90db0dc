// Gives recorded cases to the workers in dist/ and to the same workers built natively, and demands
// the same answers. The arguments are files with a case on each line.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import lzma from "lzma-native";

const now = Date.parse("2026-01-15T12:00:00Z") / 1000;
const cases = process.argv.slice(2).flatMap((file) => readFileSync(file, "utf8").trim().split("\n").map(JSON.parse));

const binaryOf = (worker) => (worker === "verdict" ? "page" : worker);

/** The worker, the job and the request with which the page would run a case. */
function jobFor({ command, script, config, check, resource, openLibs = false, params = {} }) {
  const setUp = (files, settings = {}) => {
    const texts = Object.entries({ ...files, "resource.yaml": resource }).filter(([, text]) => text !== undefined);
    return { workspace: { files: texts, settings: JSON.stringify(settings) }, bundled: null, catalog: "", real_time: now, is_example: false };
  };
  const configured = { ".healthpad/config/config.yaml": config };
  const withActions = (scripts) => ({ question: setUp({ ...configured, ...scripts }) });
  if (command === "eval" && script !== undefined && config === undefined) {
    const request = { script, resource_file: "resource.yaml", resource, open_libs: openLibs, release: null, now };
    return ["verdict", "jobs::verdict::QuickVerdict", { request, in_full: true }];
  }
  if (command === "eval") return ["analysis", "jobs::verdict::FullVerdict", setUp(configured)];
  if (command === "list-actions") {
    return ["analysis", "jobs::actions::ListActions", withActions({ "actions/discovery.lua": script })];
  }
  if (command === "run-action") {
    const among = withActions({ "actions/run/action.lua": script });
    return ["analysis", "jobs::actions::TryAction", { among, name: "run", params: Object.entries(params) }];
  }
  return ["cel", "jobs::verdict::FullVerdict", setUp({ [`${command}.yaml`]: check }, { system: command })];
}

/** Runs a worker's own script, with as much of a worker's surroundings as it uses. */
async function answersOfWasm(worker, jobs) {
  const file = (stem, type) => `dist/${readdirSync("dist").find((name) => name.startsWith(`${stem}-`) && name.includes(type))}`;
  let listener, reply;
  globalThis.addEventListener = (_, handler) => (listener = handler);
  globalThis.postMessage = (message) => reply(message);
  await import(`../${file(worker, ".js")}`);
  const send = (data) => new Promise((resolve) => ((reply = resolve), listener({ data })));
  await send(await WebAssembly.compile(await lzma.decompress(readFileSync(file(binaryOf(worker), ".wasm.xz")))));
  const answers = [];
  for (const job of jobs) answers.push((await send(job))[1]);
  return answers;
}

/** The bytes of each request, and those of its answer. */
function exchangesOfNative(worker, jobs) {
  const input = jobs.map(([, job, request]) => `${job} ${JSON.stringify(request)}\n`).join("");
  const lines = execFileSync(`target/debug/${binaryOf(worker)}`, { input, encoding: "utf8", maxBuffer: 1 << 30 }).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line).map((bytes) => Buffer.from(bytes)));
}

let different = 0;
for (const worker of ["verdict", "analysis", "cel"]) {
  const own = cases.filter((recorded) => jobFor(recorded)[0] === worker);
  const jobs = own.map(jobFor);
  const native = exchangesOfNative(worker, jobs);
  const wasm = await answersOfWasm(worker, jobs.map(([, job], at) => [job, native[at][0]]));
  own.forEach(({ name }, at) => {
    const answers = [Buffer.from(wasm[at]), native[at][1]];
    if (answers[0].equals(answers[1])) return;
    different++;
    const [ofWasm, ofNative] = answers.map((answer) => JSON.stringify(answer.toString("utf8", 0, 400)));
    console.log(`${name}\n  wasm   ${ofWasm}\n  native ${ofNative}`);
  });
}
console.log(`wasm and native agree on ${cases.length - different} of ${cases.length} cases`);
process.exitCode = different > 0 || cases.length === 0 ? 1 : 0;
