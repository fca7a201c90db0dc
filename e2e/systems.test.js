import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { expectCases } from "./support/cases.js";
import {
  button, editor, eventually, expectAccessible, expectText, expectVerdict, open, openExample, openTab, paste, profile, site, textOf, visit,
} from "./support/index.js";

const RESOURCE = `apiVersion: example.com/v1
kind: Oven
metadata:
  name: big
status:
  phase: Hot
  conditions:
    - {type: Ready, status: "True", reason: Hot, lastTransitionTime: "2026-01-15T12:00:00Z"}
`;
const flux = (current) => `- apiVersion: example.com/v1\n  kind: Oven\n  current: ${current}\n`;
const work = (expression) => `kind: ManifestWork
spec:
  workload:
    manifests: [{apiVersion: example.com/v1, kind: Oven, metadata: {name: big}}]
  manifestConfigs:
    - resourceIdentifier: {group: example.com, resource: ovens, name: big}
      conditionRules:
        - {condition: Ready, type: CEL, celExpressions: ["${expression}"]}
`;

const system = (page) => page.getByRole("combobox", { name: "System" });

async function start(t, name, check = "", resource = RESOURCE) {
  const page = await open(t);
  await button(page, "New").click();
  await system(page).selectOption(name);
  await paste(page, "Script", check);
  await paste(page, "Resource", resource);
  return page;
}

async function expectInLink(t, page, name, status) {
  await button(page, "Share").click();
  await eventually(() => assert.match(page.url(), /#v1\./));
  const other = await open(t, { url: page.url() });
  await expectVerdict(other, status);
  assert.equal(await system(other).inputValue(), name);
}

test("Eno: a resource with its annotations is enough, and the hidden error shows in it", async (t) => {
  const annotated = (check) => RESOURCE.replace("name: big", `annotations:\n    eno.azure.io/readiness: ${check}`);
  const page = await start(t, "Argo CD", "", annotated("self.status.phaes == 'Hot'"));
  await button(page, "Check with Eno").click();
  await expectVerdict(page, "Not ready", "resource is not ready (unmet: default)");
  await expectText(page.getByTestId("error"), /line 5: no such key: phaes.*Did you mean phase\?/s);
  await expectText(editor(page, "Resource").locator(".cm-lintRange-error").last(), /phaes$/);
  await paste(page, "Resource", annotated("self.status.conditions.filter(c, c.type == 'Ready')"));
  await expectVerdict(page, "Ready");
  await expectText(await openTab(page, "Steps"), /Ready time\s+precise\s+Since 2026-01-15T12:00:00Z, by the Ready condition/);
  await expectAccessible(page);
  await expectInLink(t, page, "Eno", "Ready");
});

test("OCM: a ManifestWork pasted as the resource becomes the check", async (t) => {
  const page = await start(t, "Argo CD", "", work("object.status.phase == 'Hot'"));
  await button(page, "Check with OCM").click();
  await expectVerdict(page, "Available=False");
  await expectText(await openTab(page, "Steps"), /No live object has its/);
  await paste(page, "Resource", RESOURCE);
  await expectVerdict(page, "Available=True, Ready=True", "Manifest is Ready");
  await expectText(await openTab(page, "Steps"), /Decided by example.com\/Oven big.*manifestConfigs\[0\]/s);
  await expectAccessible(page);
  await expectInLink(t, page, "OCM", "Available=True, Ready=True");
});

test("Flux: expressions pasted as the script get their steps, trace, findings and cases", async (t) => {
  const page = await start(t, "Argo CD", flux("status.phase == 'Hot'"));
  await button(page, "Check with Flux").click();
  await expectVerdict(page, "Current");
  assert.equal(await page.getByRole("switch", { name: /useOpenLibs/ }).count(), 0);
  await expectText(await openTab(page, "Steps"), /failed\s+not set.*current\s+true\s+This decides: Current/s);
  await expectText(await openTab(page, "Trace"), /status.phase is "Hot"/);
  await expectText(await openTab(page, "Findings"), /Crashes when status.phase is absent/);
  await button(page, "Record").click();
  await expectCases(page, "resource: Current, passes");
  await paste(page, "Script", flux("status.phase =="));
  await expectVerdict(page, "Rejected", /failed to parse the expression Current/);
  await expectText(page.getByTestId("error"), /^Error at line 3/);
  await paste(page, "Script", flux("status.phase == 'Cold'"));
  await expectCases(page, "resource: InProgress, fails");
  await expectAccessible(page);
  await expectInLink(t, page, "Flux", "InProgress");
});

test("the opening example makes way for a pasted check", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", RESOURCE.replace("name: big", "annotations: {eno.azure.io/readiness: 'true'}"));
  await button(page, "Check with Eno").click();
  await expectCases(page, "resource: Ready, not recorded");
  assert.equal(await button(page, /Side by side/).count(), 0);
});

test("fields and functions are completed inside the YAML", async (t) => {
  const page = await start(t, "Flux", flux("status").trimEnd());
  await editor(page, "Script").press("ControlOrMeta+End");
  for (const [typed, choice] of [[".ph", /^phase/], [".starts", /^startsWith/]]) {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: choice }).click();
  }
  assert.match(await textOf(page, "Script"), /status\.phase\.startsWith$/);
});

test("a Lua and a CEL check stand side by side, and a disagreement is marked", async (t) => {
  const page = await start(t, "Argo CD", 'return { status = "Healthy" }');
  await system(page).selectOption("Flux");
  await paste(page, "Script", flux("status.phase == 'Hot'"));
  await button(page, "Add case").click();
  await paste(page, "Resource", RESOURCE.replace("phase: Hot", "phase: Cold"));
  await expectText(page.getByTestId("warning"), /Argo CD and Flux disagree on 1 case/);
  const table = await openTab(page, "Side by side");
  await expectText(table, /case\s+Healthy\s+InProgress\s+Disagree\s+resource\s+Healthy\s+Current\s+Agree/);
  await expectAccessible(page);
  await system(page).selectOption("Argo CD");
  await paste(page, "Script", 'return { status = obj.status.phase == "Hot" and "Healthy" or "Progressing" }');
  await expectText(table, /The checks agree on 2 cases/);
});

test("a visit that only uses Lua fetches no CEL code", async (t) => {
  const context = await profile(t);
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  const page = await visit(context);
  await expectText(page.getByTestId("tally"), /pass/);
  const ofCel = () => fetched.filter((url) => /\/cel-.*\.wasm/.test(url));
  assert.deepEqual(ofCel(), []);
  await openExample(page, "Backup", "completed");
  await expectVerdict(page, "Current");
  assert.equal(ofCel().length, 1);
});

test("each example opens with the health that the picker promises", async (t) => {
  const page = await open(t);
  const examplesOf = async (name) => (await readdir(`examples/${name.toLowerCase()}`)).map((kind) => `${kind} ${name}`);
  for (const name of (await Promise.all(["Eno", "OCM", "Flux", "kstatus"].map(examplesOf))).flat()) {
    await button(page, "Examples").click();
    const states = page.getByRole("listitem").filter({ has: page.getByRole("heading", { name, exact: true }) }).getByRole("button");
    await states.first().waitFor();
    const promised = await states.evaluateAll((all) => all.map((one) => one.dataset.status));
    await states.first().click();
    await expectText(page.getByTestId("tally"), `${promised.length} pass`);
    const chips = page.getByRole("region", { name: "Cases" }).locator(".chip");
    await eventually(async () => assert.deepEqual(await chips.evaluateAll((all) => all.map((one) => one.dataset.status)), promised));
  }
});

test("expressions at the limits get a verdict, and those past them a message", async (t) => {
  const page = await start(t, "Eno");
  const check = (expression) => paste(page, "Script", `eno.azure.io/readiness: >-\n  ${expression}\n`);
  const loops = (depth, list) => `${`${list}.all(x, `.repeat(depth)}true${")".repeat(depth)}`;
  const deepest = [
    `${"(".repeat(98)}true${")".repeat(98)}`,
    `${"1 + ".repeat(245)}1 > 0`,
    `size(${"[".repeat(97)}1${"]".repeat(97)}) == 1`,
    loops(97, "[1]"),
    `size([dyn(1)]${".map(x, dyn([[[x]]]))".repeat(120)}) == 1`,
  ];
  for (const expression of deepest) {
    await check("false");
    await expectVerdict(page, "Not ready");
    await check(expression);
    await expectVerdict(page, "Ready");
  }
  await check(`${"(".repeat(5000)}true${")".repeat(5000)}`);
  await expectVerdict(page, "No verdict", /This limit is healthpad's own/);
  await check(loops(4, "lists.range(1000)"));
  await expectVerdict(page, "No verdict", /30 million steps/);
});

test("a check that moves to its own file gives back the text that it was pasted over", async (t) => {
  const script = 'return { status = "Suspended", message = obj.kind }';
  for (const pane of ["Script", "Resource"]) {
    const page = await start(t, "Argo CD", script);
    await expectVerdict(page, "Suspended");
    await paste(page, pane, flux("status.phase == 'Hot'"));
    await button(page, "Check with Flux").click();
    await expectVerdict(page, "Current");
    await system(page).selectOption("Argo CD");
    await expectVerdict(page, "Suspended", "Oven");
  }
});

test("compare works on a CEL check", async (t) => {
  const page = await start(t, "Flux", flux("status.phase == 'Hot'"));
  const panel = await openTab(page, "Compare");
  await button(panel, "Pin as before").click();
  await paste(page, "Script", flux("status.phase == 'Cold'"));
  await expectText(panel, /resource\s+Current\s+InProgress/);
  await button(panel, "Go back to before").click();
  await expectVerdict(page, "Current");
});

test("a link for a system from a newer release opens its files, and says so", async (t) => {
  const head = JSON.stringify({ settings: { system: "later" }, files: [["testdata/oven.yaml", RESOURCE.length]] });
  const data = deflateSync(`${head}\n${RESOURCE}`).toString("base64url");
  const page = await open(t, { url: `${site.url}#v1.${data.length}.${data}` });
  await expectVerdict(page, "No verdict", /later, a system from a newer healthpad/);
  assert.match(await textOf(page, "Resource"), /kind: Oven/);
  assert.equal(await system(page).inputValue(), "later");
  await system(page).selectOption("Argo CD");
  await expectVerdict(page, "No check found");
});

test("kstatus needs only a resource, and shows the fields that decided", async (t) => {
  const page = await open(t);
  await button(page, "New").click();
  await system(page).selectOption("kstatus");
  assert.equal(await editor(page, "Script").count(), 0);
  await paste(page, "Resource", RESOURCE.replace('"True", reason: Hot', '"False", message: Warming up'));
  await expectVerdict(page, "InProgress", "Warming up");
  await expectText(page.getByRole("list", { name: "Fields that decided" }), /conditions\[1\].status\s+"False"/);
  await button(page, "Record").click();
  await expectCases(page, "resource: InProgress, passes");
  await expectAccessible(page);
  await expectInLink(t, page, "kstatus", "InProgress");
});
