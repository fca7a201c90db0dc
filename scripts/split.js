// Splits the page's wasm in two: what can run before the first verdict, and the rest. See src/later.rs.
// The linker lists every reference, calls through a table too, so whatever is not reached here cannot run.
import { execFile, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as wasm from "./wasm-file.js";

const run = promisify(execFile);
/** `later::deferred`, as the compiler spells it. */
const CUT = /5later8deferred/;
/** As for the workers in index.html. */
const OPTIMISE = "-Oz --converge --low-memory-unused --strip-producers --strip-target-features".split(" ");

/**
 * The symbols that the exports reach without passing a cut, and the others.
 * @param {Uint8Array<ArrayBuffer>} linked The linker's output.
 */
export function partition(linked) {
  const sections = wasm.sectionsOf(linked);
  const symbols = wasm.symbolsOf(sections);
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(linked)).filter(({ kind }) => kind === "function");
  const bodies = new Map(wasm.bodiesOf(sections, imported.length).map((body) => [body.index, body]));
  const [inCode, inData] = [wasm.referencesIn(sections, "CODE"), wasm.referencesIn(sections, "DATA")];
  const exported = new Set(wasm.exportsOf(sections));

  const first = new Set(symbols.filter(({ index }) => exported.has(index ?? -1)));
  // A set's loop also visits what is added during it.
  for (const { index, data } of first) {
    const { start, end } = data ?? bodies.get(index ?? -1) ?? { start: 0, end: 0 };
    for (let at = start; at < end; at++) {
      const target = symbols[(data ? inData : inCode).get(at) ?? -1];
      if (target && !CUT.test(target.name)) first.add(target);
    }
  }
  if (!symbols.some(({ name }) => CUT.test(name))) throw new Error(`no function of the page matches ${CUT}`);
  return { first: [...first], rest: symbols.filter((symbol) => !first.has(symbol)) };
}

/**
 * The names of the functions to move. One function may have several names, and several functions one.
 * @param {ReturnType<typeof partition>} parts
 */
function functionsToMove({ first, rest }) {
  const indices = new Set(first.map(({ index }) => index));
  const staying = new Set([...first, ...rest].filter(({ index }) => indices.has(index)).map(({ name }) => name));
  return rest.filter(({ name, index }) => name && index !== undefined && !staying.has(name)).map(({ name }) => name);
}

/**
 * Blanks the data that only the rest reads, and gives it as segments for that.
 * @param {ReturnType<typeof partition>} parts
 * @param {wasm.Section[]} sections
 */
function takeData({ first, rest }, sections) {
  const [constants] = wasm.segmentsOf(sections);
  const moves = new Uint8Array(constants.bytes.length + 1);
  /** @param {wasm.Sym[]} symbols @param {number} value */
  const mark = (symbols, value) => {
    for (const { data } of symbols) {
      const start = (data?.address ?? -1) - constants.address;
      if (data && start >= 0) moves.fill(value, start, Math.min(start + data.end - data.start, constants.bytes.length));
    }
  };
  // In this order, since one text may be the end of another.
  mark(rest, 1);
  mark(first, 0);
  const segments = [];
  for (let start = moves.indexOf(1), end; start >= 0; start = moves.indexOf(1, end)) {
    end = moves.indexOf(0, start);
    segments.push({ address: constants.address + start, bytes: Uint8Array.from(constants.bytes.subarray(start, end)) });
    constants.bytes.fill(0, start, end);
  }
  return segments;
}

/**
 * Both halves, optimised. npm's binaryen lacks `wasm-split`, and without that the first is the whole.
 * @param {Uint8Array<ArrayBuffer>} linked The linker's output.
 * @param {Uint8Array} bound What wasm-bindgen made of that. Names and addresses are still the same.
 */
export async function split(linked, bound) {
  const folder = await mkdtemp(join(tmpdir(), "healthpad-"));
  const [names, first, rest] = ["names", "first.wasm", "rest.wasm"].map((name) => join(folder, name));
  /** @param {string} file @param {string[]} flags */
  const optimised = (file, ...flags) => run("wasm-opt", [file, ...OPTIMISE, ...flags, "-o", file]).then(() => readFile(file));
  const sections = wasm.sectionsOf(bound).filter(({ name }) => !/^(linking$|reloc\.)/.test(name));
  try {
    if (spawnSync("wasm-split", ["--version"]).error) {
      console.warn("healthpad: wasm-split is missing, so the first download holds the whole page");
      await writeFile(first, wasm.fileOf(sections));
      return { first: await optimised(first) };
    }
    const parts = partition(linked);
    const data = wasm.dataSection(takeData(parts, sections));
    await writeFile(first, wasm.fileOf(sections));
    await writeFile(names, functionsToMove(parts).join("\n"));
    // Now, because the halves have no names. With them, wasm-split would use the long names as exports.
    await run("wasm-opt", [first, "--reorder-functions-by-name", "-g", "-o", first]);
    await run("wasm-split", [first, "--split-funcs", `@${names}`, "--no-placeholders", "--quiet", "-o1", first, "-o2", rest]);
    const halves = await Promise.all([optimised(first, "--zero-filled-memory"), optimised(rest)]);
    return { first: halves[0], rest: wasm.fileOf([...wasm.sectionsOf(halves[1]), data]) };
  } finally {
    await rm(folder, { recursive: true });
  }
}
