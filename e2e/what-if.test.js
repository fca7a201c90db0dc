import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { chip } from "./support/cases.js";
import { button, editor, eventually, expectAccessible, expectText, expectVerdict, openNew, openTab, paste, textOf } from "./support/index.js";

const CRD = await readFile("crates/check/tests/check/oven_crd.yaml", "utf8");
const OVEN = `apiVersion: bakery.example.com/v1
kind: Oven
spec: {celsius: 200} # mine
status: {phase: Ready}`;
const SCRIPT = `local phase = obj.status.phase
if phase == "Ready" then return { status = "Healthy", message = "At " .. obj.spec.celsius } end
if phase == "Failed" then return { status = "Degraded" } end
return { status = "Progressing" }`;

const expectInEditor = (page, label, text) => eventually(async () => assert.equal(await textOf(page, label), text));

test("a finding opens as a resource, and the user's own stays", async (t) => {
  const page = await openNew(t, SCRIPT, OVEN);
  await expectVerdict(page, "Healthy");
  await expectText(page.getByTestId("warning"), /Crashes when the resource is just created/);
  const findings = await openTab(page, "Findings");
  await expectText(findings, /has no status[^]*spec\.celsius is absent/);
  await expectAccessible(page);

  await button(findings, "Open as a resource").first().click();
  await expectVerdict(page, "Unknown", /with key 'phase'/);
  assert.doesNotMatch(await textOf(page, "Resource"), /status/);
  await chip(page, "resource").click();
  await expectVerdict(page, "Healthy");
  await expectInEditor(page, "Resource", OVEN);
});

test("compare shows a derived input whose verdict an edit changed", async (t) => {
  const page = await openNew(t, SCRIPT, OVEN);
  const panel = await openTab(page, "Compare");
  await button(panel, "Pin as before").click();
  await paste(page, "Script", `-- The same.\n${SCRIPT}`);
  await expectText(panel, /No differences in \d+ inputs\. All were tried within these bounds/);

  await paste(page, "Script", SCRIPT.replace("Failed", "Broken"));
  await expectText(panel, /status\.phase is Failed.*\s+Degraded\s+Progressing/);
  await expectText(panel.getByTestId("diff"), /- if phase == "Failed"[^]*\+ if phase == "Broken"/);
  await expectAccessible(page);
  await button(panel.getByRole("row", { name: /is Broken/ }), "resource").click();
  await expectVerdict(page, "Degraded");

  await button(panel, "Go back to before").click();
  await expectInEditor(page, "Script", SCRIPT);
  await expectVerdict(page, "Progressing");
});

test("the clock says when the verdict will change", async (t) => {
  const deadline = Date.UTC(2026, 0, 15, 12, 10) / 1000;
  const page = await openNew(t, `return { status = require("os").time() < ${deadline} and "Progressing" or "Degraded" }`, OVEN);
  await page.getByLabel("Clock (UTC)").fill("2026-01-15T12:00:05");
  await expectText(page.getByTestId("timeline"), "Progressing until 12:10:00, then Degraded");
});

test("a draft judges the resource, and undo brings the script back", async (t) => {
  const page = await openNew(t, "return {}", OVEN);
  await button(page, "Draft").click();
  await expectVerdict(page, "Healthy", "Ready");
  await expectText(await openTab(page, "Findings"), /found nothing wrong/);
  await editor(page, "Script").press("ControlOrMeta+z");
  await expectInEditor(page, "Script", "return {}");
});

test("a CRD pasted over its resource becomes its schema, until it is removed", async (t) => {
  const page = await openNew(t, SCRIPT, OVEN);
  const findings = await openTab(page, "Findings");
  await expectText(findings, /spec\.celsius is absent/);

  await paste(page, "Resource", CRD);
  await expectText(page.getByTestId("crd"), /bakery\.example\.com\/Oven, in use as the schema of v1/);
  await expectInEditor(page, "Resource", OVEN);
  await eventually(async () => assert.doesNotMatch(await findings.innerText(), /celsius/));
  await expectAccessible(page);

  await button(page, "Remove the CRD").click();
  await expectText(findings, /spec\.celsius is absent/);
  assert.equal(await page.getByTestId("crd").count(), 0);
});

test("a CRD of another kind is kept, and is still judged", async (t) => {
  const page = await openNew(t, 'return { status = "Healthy", message = obj.kind }', CRD);
  await expectText(page.getByTestId("crd"), /Paste a resource of this kind/);
  await expectVerdict(page, "Healthy", "CustomResourceDefinition");
  await button(page, "Draft").click();
  await expectVerdict(page, "Progressing");
  await paste(page, "Resource", OVEN.replace("Ready", "Failed"));
  await expectVerdict(page, "Degraded");
  await expectText(page.getByTestId("crd"), /in use/);
});
