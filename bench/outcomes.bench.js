// Tables and translations of Argo CD's own scripts. SHOW=1 names each script that falls short.
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { button, openTab, paste } from "../e2e/support/page.js";
import { answers, bundledChecks, readYaml } from "./bundled.js";
import { quantile, scratch, timed } from "./command.js";

const FLAGS = ["--open-libs", "--now", "2026-01-15T12:00:00Z"];
const IN_FLUX = { Healthy: "Current", Degraded: "Failed" };

const show = (...words) => process.env.SHOW && console.log(...words);
const judge = (script, files) => (files.length ? answers("eval", ...files, "--script", script, ...FLAGS) : []);

/** From the script alone, and with all of its fixtures and generated cases. */
function tableOf({ name, script, fixtures }) {
  const folder = dirname(scratch(`suites/${name}/.keep`, ""));
  const [tableMs, [alone]] = timed(() => answers("outcomes", script, ...FLAGS));
  const [suiteMs] = timed(() => answers("cases", script, "--output", folder, ...FLAGS));
  const generated = readdirSync(join(folder, "testdata")).map((file) => join(folder, "testdata", file));
  const cases = [...fixtures, ...generated];
  // The command gives up a table as soon as one resource contradicts it.
  const [tried] = answers("outcomes", script, ...cases, ...FLAGS);
  const shown = alone.rows.filter((row) => row.example);
  const verdicts = judge(script, shown.map((row, at) => scratch(`example-${at}.yaml`, row.example)));
  const isShort = alone.rows.length <= 15 && alone.rows.every((row) => row.tests <= 6);
  const agrees = tried.complete && shown.every((row, at) => verdicts[at].status === row.status);
  if (!alone.complete || !agrees) show(name, "has no sound table:", alone.noTable ?? tried.noTable);
  if (shown.length < alone.rows.length) show(name, "has no example for:", alone.rows.filter((row) => !row.example).map((row) => row.when));
  return { ms: tableMs + suiteMs, cases, isTable: alone.complete, isShort, agrees, rows: alone.rows.length, examples: shown.length };
}

/** The kind of difference that a resource falls under, worked out here from the resource and the two answers. */
function excuse(resource, lua, flux) {
  const generations = [resource.status?.observedGeneration, resource.metadata?.generation];
  if (lua.error) return "crash";
  if (lua.source === "pendingDeletion") return "deletion";
  if (generations.every(Number.isInteger) && generations[0] !== generations[1]) return "generation";
  const missing = /no such attribute\(s\): (\w+)/.exec(flux.error ?? "")?.[1];
  return missing && !(missing in resource) ? "missingField" : undefined;
}

/** What Flux picks an entry by. */
function groupAndKind(file) {
  const { apiVersion = "", kind } = readYaml(file);
  return `${apiVersion.split("/")[0]}/${kind}`;
}

function translationOf({ name, script, fixtures }, cases) {
  const [{ text, differences, refused, line }] = answers("translate", script, ...fixtures, "--to", "flux", ...FLAGS);
  if (!text) return void show(name, `is not translated: line ${line}, ${refused}`);
  const check = scratch("flux.yaml", text);
  const kinds = new Set(fixtures.map(groupAndKind));
  const own = cases.filter((file) => kinds.has(groupAndKind(file)));
  const all = scratch("all.yaml", own.map((file) => readFileSync(file, "utf8").replace(/^---\n/m, "")).join("\n---\n"));
  const [before, after] = [judge(script, [all]), answers("flux", all, "--check", check)];
  const unstated = own.filter((file, at) => {
    if (after[at].status === (IN_FLUX[before[at].status] ?? "InProgress")) return false;
    const kind = excuse(readYaml(file), before[at], after[at]);
    return !differences.some((difference) => difference.kind === kind);
  });
  for (const file of unstated) show(name, "differs without saying so on", readFileSync(file, "utf8"));
  // One entry stands for all, where a script is for several kinds.
  const length = `healthCheckExprs:\n- apiVersion:${text.split("\n- apiVersion:")[1]}`.length;
  return { length, tried: own.length, unstated: unstated.length };
}

function inTheCommand(checks) {
  const all = checks.map(tableOf);
  const tables = all.filter((it) => it.isTable);
  const translations = checks.flatMap((check, at) => translationOf(check, all[at].cases) ?? []);
  const sum = (list, key) => list.reduce((total, it) => total + it[key], 0);
  const times = all.map((it) => it.ms);
  return [
    { name: `Tables, of ${checks.length} scripts`, value: tables.length, unit: "", least: 225 },
    { name: "  within 15 rows of 6 tests", value: tables.filter((it) => it.isShort).length, unit: "", least: 190 },
    { name: "  true of every fixture, generated case and example", value: tables.filter((it) => it.agrees).length, unit: "", least: tables.length },
    { name: `  rows with an example, of ${sum(tables, "rows")}`, value: sum(tables, "examples"), unit: "" },
    { name: "Translations to Flux", value: translations.length, unit: "", least: 225 },
    { name: "  median characters", value: quantile(translations.map((it) => it.length), 0.5), unit: "", budget: 500 },
    { name: `  disagreements not stated, in ${sum(translations, "tried")} cases`, value: sum(translations, "unstated"), unit: "", budget: 0 },
    { name: "A table and a suite in the command, median", value: quantile(times, 0.5), unit: "ms", budget: 100 },
    { name: "  90th percentile", value: quantile(times, 0.9), unit: "ms", budget: 1000 },
  ];
}

/** From a click until an element is there. */
function timeClick(locator, selector) {
  return locator.evaluate(async (element, selector) => {
    const start = performance.now();
    element.click();
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  }, selector);
}

async function onThePage(checks, open) {
  const times = [];
  const page = await open();
  await button(page, "New").click();
  await paste(page, "Script", "return {}");
  await page.getByRole("switch").check();
  for (const { script } of checks) {
    // With no tab open, the table would start before the click.
    await openTab(page, "Compare");
    await paste(page, "Script", readFileSync(script, "utf8"));
    const table = await timeClick(button(page, "Outcomes"), '.outcomes[aria-busy="false"]');
    await openTab(page, "Compare");
    times.push(table + (await timeClick(button(page, "Generate cases"), "[data-testid=tally]")));
    await button(page, "Undo new cases").click();
    await page.getByTestId("tally").waitFor({ state: "detached" });
  }
  return [
    { name: "A table and a suite on the page, median", value: quantile(times, 0.5), unit: "ms", budget: 300 },
    { name: "  90th percentile", value: quantile(times, 0.9), unit: "ms", budget: 3000 },
  ];
}

export default async function outcomes({ open }) {
  const checks = bundledChecks();
  return checks.length ? [...inTheCommand(checks), ...(await onThePage(checks, open))] : [];
}
