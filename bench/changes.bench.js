// `healthpad compare`, with no resource, on Argo CD's scripts with one token changed.
//
// That a change makes a difference is known without the search: from the script's own fixtures, and from
// blind random variants of those. SEED picks other changes, and SHOW=1 prints those that were missed.
import { readFileSync } from "node:fs";
import { random as source } from "../differential/random.js";
import { answers, bundledChecks, readYaml } from "./bundled.js";
import { quantile, scratch, timed } from "./command.js";

const CHANGES = Number(process.env.CHANGES ?? 3);
const VARIANTS = 150;
const FLAGS = ["--open-libs", "--now", "2026-01-15T12:00:00Z"];
const TOKEN = /--\[\[.*?\]\]|--[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\.|\.?[A-Za-z_]\w*|\d+|[=~<>]=|\S/gs;
const SWAPS = new Map(
  Object.entries({ "==": "~=", "~=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "+": "-", and: "or", or: "and", not: "", true: "false", false: "true" }),
);
const STATUSES = ['"Healthy"', '"Progressing"', '"Degraded"', '"Suspended"'];

function changed(token) {
  if (SWAPS.has(token)) return SWAPS.get(token);
  if (STATUSES.includes(token)) return STATUSES[(STATUSES.indexOf(token) + 1) % STATUSES.length];
  if (/^\d/.test(token)) return String(Number(token) + 1);
  if (/^["']/.test(token)) return `${token.slice(0, -1)}x${token[0]}`;
  if (/^\.\w/.test(token)) return `${token}x`;
}

/** A fixture with a few fields removed, or set to something that the script spells out. */
function variant(fixture, words, random) {
  const resource = structuredClone(fixture);
  const pick = (all) => all[random(all.length)];
  const places = (value) => (value && typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : []);
  for (let count = 1 + random(3); count > 0; count--) {
    const all = [...places(resource.status), ...places(resource.spec).filter(([, key]) => words.names.has(key))];
    if (!all.length) break;
    const [holder, key] = pick(all);
    const others = { string: words.texts, number: [0, 1, 2, 3, holder[key] + 1], boolean: [true, false] }[typeof holder[key]];
    if (others && random(4)) holder[key] = key === "status" && "type" in holder ? pick(["True", "False", "Unknown"]) : pick(others);
    else if (Array.isArray(holder)) holder.splice(Number(key), 1, ...(random(2) ? [] : [structuredClone(pick(holder)), holder[key]]));
    else if (key !== "type" && key !== "status") delete holder[key];
  }
  return resource;
}

/** Two errors count as the same, as their texts name lines. */
function verdicts(file, script) {
  const lines = answers("eval", file, "--script", script, ...FLAGS).filter((line) => "status" in line);
  return lines.map(({ error, status, message }) => (error ? "error" : `${status}: ${message}`));
}

function trials({ name, script, fixtures }) {
  const text = readFileSync(script, "utf8");
  const random = source(7919 * text.length + Number(process.env.SEED ?? 1)).below;
  const tokens = [...text.matchAll(TOKEN)];
  const texts = tokens.filter(([token]) => /^["']/.test(token)).map(([token]) => token.slice(1, -1));
  const words = { texts: [...new Set(texts), "Other"], names: new Set(tokens.map(([token]) => token.slice(1))) };
  const given = fixtures.map(readYaml).filter(Boolean);
  const all = [...given, ...Array.from({ length: VARIANTS }, () => variant(given[random(given.length)], words, random))];
  const evidence = scratch("evidence.yaml", all.map((resource) => JSON.stringify(resource)).join("\n---\n"));
  const [before, candidates] = [verdicts(evidence, script), tokens.filter(([token]) => changed(token) !== undefined)];
  return Array.from({ length: CHANGES }, () => candidates.splice(random(candidates.length), 1)).flat().map(({ 0: token, index }) => {
    const other = scratch("changed.lua", text.slice(0, index) + changed(token) + text.slice(index + token.length));
    const isKnown = String(verdicts(evidence, other)) !== String(before);
    const [ms, [{ differences, exhausted }]] = timed(() => answers("compare", script, other, "--key", name, ...FLAGS));
    const input = differences.length && scratch("input.yaml", differences[0].resource);
    const isConfirmed = Boolean(input) && String(verdicts(input, script)) !== String(verdicts(input, other));
    if (process.env.SHOW && (isKnown || input) && !isConfirmed) {
      console.log(`${name}:${text.slice(0, index).split("\n").length} ${token} to ${changed(token)}: ${input ? "unconfirmed" : `missed, exhausted ${exhausted}`}`);
    }
    return { isKnown, isFound: Boolean(input), isConfirmed, exhausted, ms };
  });
}

export default function changes() {
  const checks = bundledChecks();
  const all = checks.flatMap(trials);
  if (!all.length) return [];
  const [known, times] = [all.filter(({ isKnown }) => isKnown), all.map(({ ms }) => ms)];
  const count = (trials, holds) => trials.filter(holds).length;
  const isExhausted = ({ name, script }) => answers("compare", script, script, "--key", name, ...FLAGS)[0].exhausted;
  return [
    { name: `Of ${all.length} one-token changes, known to differ`, value: known.length, unit: "" },
    { name: "  compare finds an input, and eval confirms it", value: (100 * count(known, (it) => it.isConfirmed)) / known.length, unit: "%", least: 99 },
    { name: "  missed, and called exhausted", value: count(known, (it) => !it.isFound && it.exhausted), unit: "", budget: 0 },
    { name: "  other changes with a confirmed input", value: count(all, (it) => !it.isKnown && it.isConfirmed), unit: "" },
    { name: "  inputs that eval does not confirm", value: count(all, (it) => it.isFound && !it.isConfirmed), unit: "", budget: 0 },
    { name: "  time for a comparison, median", value: quantile(times, 0.5), unit: "ms" },
    { name: "  90th percentile", value: quantile(times, 0.9), unit: "ms" },
    { name: `Of ${checks.length} scripts compared with themselves, exhausted`, value: count(checks, isExhausted), unit: "" },
  ];
}
