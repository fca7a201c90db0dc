import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chip, editCase, expectCases, showCase, strip } from "./support/cases.js";
import { button, downloaded, eventually, expectAccessible, expectText, expectVerdict, open, openExample, openTab, paste, textOf } from "./support/index.js";

const WIDGET = "examples/example.com/Widget";
const SCRIPT = `local phase = obj.status and obj.status.phase
if phase == "Ready" then
  return { status = "Healthy", message = "yes" }
elseif phase == "Failed" then
  return { status = "Degraded", message = "It broke: see #events" }
end
return { status = "Progressing" }
`;

const oven = (rest = "") => `apiVersion: kitchen.example/v1\nkind: Oven\n${rest}`;
const run = (command, ...args) => execFileSync(command, args, { encoding: "utf8" });
const healthpad = (...args) => run("cargo", "run", "--quiet", "--bin=healthpad", "--", ...args);

async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "healthpad-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

async function startEmpty(t, script, resource) {
  const page = await open(t);
  await button(page, "New").click();
  await expectCases(page);
  await paste(page, "Script", script);
  await paste(page, "Resource", resource);
  return page;
}

/** Saves a zip, and unpacks its files into the folder `check` beside it. */
async function unpacked(t, { name, bytes }) {
  const folder = await scratch(t);
  const [zip, check] = [join(folder, name), join(folder, "check")];
  await writeFile(zip, bytes);
  healthpad("link", "unpack", healthpad("link", "pack", zip).trim(), check);
  return { zip, check };
}

async function exported(t, page) {
  await button(page, "Export").click();
  return unpacked(t, await downloaded(page, button(page, "Export as zip")));
}

async function choose(page, command, path) {
  await button(page, "Open").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, command).click()]);
  await chooser.setFiles(path);
}

async function drop(page, path) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

test("an empty page becomes a check that the command passes", async (t) => {
  const page = await startEmpty(t, SCRIPT, oven("status: {phase: Ready}"));
  await expectCases(page, "resource: Healthy, not recorded");
  await editCase(page, "Rename", "ready");
  await expectCases(page, "ready: Healthy, not recorded");
  await button(page, "Record").click();
  await expectCases(page, "ready: Healthy, passes");

  const coverage = await openTab(page, "Coverage");
  await expectText(coverage.getByTestId("unreached"), /Progressing\s+Degraded/);
  await expectText(page.locator(".cm-gutterElement.uncovered").last(), "7");
  await expectText(page.locator(".cm-gutterElement.partly-covered"), "2");
  await expectAccessible(page);

  for (const [name, resource, status] of [["failed", oven("status: {phase: Failed}"), "Degraded"], ["just created", oven(), "Progressing"]]) {
    await button(page, "Add case").click();
    await showCase(page, "case");
    await paste(page, "Resource", resource);
    await expectVerdict(page, status);
    await button(page, "Record").click();
    await strip(page).getByRole("button", { name: `case: ${status}, passes` }).waitFor();
    await editCase(page, "Rename", name);
    await chip(page, name.replace(" ", "-")).waitFor();
  }
  await expectCases(page, "ready: Healthy, passes", "failed: Degraded, passes", "just-created: Progressing, passes");
  await expectText(coverage, /every line, and take every condition both ways/);
  assert.equal(await page.locator(".uncovered, .partly-covered").count(), 0);

  const { zip, check } = await exported(t, page);
  assert.match(await readFile(zip, "latin1"), /kitchen\.example\/Oven\/testdata\/just-created\.yaml/);
  assert.match(healthpad("test", check, "--coverage"), /100%\s+\S+ 100%[^]*3 passed, 0 failed/);
});

test("a changed verdict shows beside the expected one until it is accepted", async (t) => {
  const page = await open(t);
  await expectText(page.getByTestId("tally"), "5 pass");
  await paste(page, "Script", 'return { status = "Suspended", message = "<b>off</b>" }');
  await expectText(page.getByTestId("tally"), "5 fail");
  await expectText(page.getByTestId("expected"), /Healthy\s+All 3 replicas are serving/);
  await expectText(page.getByTestId("actual"), /Suspended\s+<b>off<\/b>/);
  await expectAccessible(page);
  await button(page, "Accept").click();
  await expectText(page.getByTestId("tally"), "4 fail");
  await editCase(page, "Record all 4 new verdicts");
  await expectText(page.getByTestId("tally"), "5 pass");
});

test("cases are duplicated, moved, deleted and brought back", async (t) => {
  const page = await startEmpty(t, SCRIPT, oven());
  await button(page, "Record").click();
  const [first, copy] = ["resource: Progressing, passes", "resource-copy: Progressing, passes"];
  await expectCases(page, first);
  await editCase(page, "Duplicate");
  await expectCases(page, first, copy);
  await editCase(page, "Move earlier");
  await expectCases(page, copy, first);
  await editCase(page, "Rename", "resource");
  await expectText(page.getByRole("alert"), /The name resource is taken/);

  await showCase(page, "resource");
  await editCase(page, "Delete");
  await expectCases(page, copy);
  await button(page, "Undo delete").click();
  await expectCases(page, copy, first);
  assert.equal(await textOf(page, "Resource"), oven());
  await button(page, "Edit this case").click();
  await expectAccessible(page);
});

test("a case keeps its own clock, and warns that Argo CD's runner does not", async (t) => {
  const script = 'return { status = require("os").time() < 1e9 and "Progressing" or "Degraded" }';
  const page = await startEmpty(t, script, oven());
  await page.getByLabel("Clock (UTC)").fill("2000-01-01T00:00");
  await button(page, "Keep this clock").click();
  await expectCases(page, "resource: Progressing, not recorded");
  await button(page, "Record").click();
  await expectText(page.getByTestId("warning"), /another result in Argo CD's own runner/);

  await editCase(page, "Duplicate");
  await expectCases(page, "resource: Progressing, passes", "resource-copy: Progressing, passes");
  await editCase(page, "Forget its clock");
  await expectCases(page, "resource-copy: Degraded, fails", "resource: Progressing, passes");
  await expectVerdict(page, "Degraded");
  await showCase(page, "resource");
  await expectVerdict(page, "Progressing");
});

test("a link and a reload keep their clock over the case's, and the page says why the two differ", async (t) => {
  const page = await startEmpty(t, 'return { status = require("os").time() < 1e9 and "Progressing" or "Degraded" }', oven());
  await page.getByLabel("Clock (UTC)").fill("2000-01-01T00:00");
  await button(page, "Keep this clock").click();
  await button(page, "Undo clock").waitFor();
  await page.getByLabel("Clock (UTC)").fill("2020-01-01T00:00");
  await expectVerdict(page, "Degraded");
  await button(page, "Share").click();
  await page.waitForURL(/#v1\./);
  const reader = await open(t, { url: page.url() });
  await page.keyboard.press("Escape");
  await button(page, "Use the real time").click();
  await page.reload();
  for (const tab of [reader, page]) {
    await expectText(tab.getByTestId("clock-note"), /The case runs at its own clock, where it is Progressing/);
    await expectVerdict(tab, "Degraded");
  }
  await expectAccessible(reader);
  await button(reader, "Use the case's clock").click();
  await expectVerdict(reader, "Progressing");
  await reader.getByTestId("clock-note").waitFor({ state: "detached" });
});

test("undo goes back through two deletions, and stays with its workspace", async (t) => {
  const page = await startEmpty(t, SCRIPT, oven());
  await button(page, "Record").click();
  await expectCases(page, "resource: Progressing, passes");
  await editCase(page, "Duplicate");
  const both = ["resource: Progressing, passes", "resource-copy: Progressing, passes"];
  await expectCases(page, ...both);
  await editCase(page, "Delete");
  await expectCases(page, both[0]);
  await editCase(page, "Delete");
  await expectCases(page);

  await openExample(page, "CloneSet", "paused");
  await expectVerdict(page, "Suspended");
  assert.equal(await button(page, /^Undo/).count(), 0);
  await button(page, "Workspaces").click();
  await button(page, /local phase/).click();
  await button(page, "Undo delete").click();
  await button(page, "Undo delete").click();
  await expectCases(page, ...both);
});

test("an unrecorded case that was moved is left out of the export, as the notice says", async (t) => {
  const page = await startEmpty(t, SCRIPT, oven());
  await expectCases(page, "resource: Progressing, not recorded");
  await editCase(page, "Duplicate");
  await expectCases(page, "resource-copy: Progressing, not recorded", "resource: Progressing, not recorded");
  await button(page, "Record").click();
  await expectCases(page, "resource-copy: Progressing, passes", "resource: Progressing, not recorded");
  await showCase(page, "resource");
  await editCase(page, "Move earlier");
  await expectCases(page, "resource: Progressing, not recorded", "resource-copy: Progressing, passes");
  await button(page, "Export").click();
  const file = await downloaded(page, button(page, "Export as zip"));
  await expectText(page.getByRole("alert"), /leave out 1 unrecorded case/);
  assert.match(healthpad("test", (await unpacked(t, file)).check), /1 passed, 0 failed/);
});

test("a folder is exported to its own place, or to the one that the user names", async (t) => {
  const folder = join(await scratch(t), "Oven");
  await mkdir(join(folder, "testdata"), { recursive: true });
  await writeFile(join(folder, "health.lua"), SCRIPT);
  await writeFile(join(folder, "testdata/a.yaml"), oven().replace("Oven", "Mixer"));
  await writeFile(join(folder, "testdata/b.yaml"), oven());
  const page = await open(t);
  await choose(page, "Open a folder", folder);
  await chip(page, "b").waitFor();
  await button(page, "Export").click();
  assert.equal((await downloaded(page, button(page, "Export as zip"))).name, "kitchen.example_Oven.zip");
  await button(page, "Export").click();
  await page.getByLabel("Folder", { exact: true }).fill("../up");
  await page.getByText("so the zip holds kitchen.example/Oven").waitFor();
  await page.getByLabel("Folder", { exact: true }).fill("_.example/_");
  await expectAccessible(page);
  const { bytes } = await downloaded(page, button(page, "Export as zip"));
  assert.match(bytes.toString("latin1"), /_\.example\/_\/health\.lua/);
});

test("a suite that passes only with open libraries is flagged", async (t) => {
  const page = await startEmpty(t, 'return { status = "Healthy", message = string.upper(obj.kind) }', oven());
  await button(page, "Turn on open libraries").click();
  await button(page, "Record").click();
  await expectText(page.getByTestId("warning"), /In argocd-cm, this script crashes on 1 case/);
});

test("a dropped folder comes back byte for byte, and its zip opens too", async (t) => {
  const folder = join(await scratch(t), "Widget");
  await cp(WIDGET, folder, { recursive: true });
  const suite = `\ufeff# Ours\n${await readFile(join(WIDGET, "health_test.yaml"), "utf8")}`;
  await writeFile(join(folder, "health_test.yaml"), suite.replaceAll("\n", "\r\n"));
  await writeFile(join(folder, "picture.png"), Buffer.from([0x89, 0xff, 0]));

  const page = await startEmpty(t, "", "");
  await drop(page, folder);
  await expectText(page.getByTestId("tally"), "5 pass");
  await showCase(page, "starting");
  const { zip, check } = await exported(t, page);
  assert.equal(run("diff", "-r", folder, check), "");

  for (const give of [() => drop(page, zip), () => choose(page, "Open a zip", zip)]) {
    await button(page, "New").click();
    await expectCases(page);
    await give();
    await expectText(page.getByTestId("tally"), "5 pass");
  }
});

test("what is wrong with a folder is named, and the rest opens", async (t) => {
  const folder = await scratch(t);
  const page = await open(t);
  await writeFile(join(folder, "broken.zip"), "PK, and no more");
  await choose(page, "Open a zip", join(folder, "broken.zip"));
  await expectText(page.getByRole("alert"), /not a zip file/);
  await writeFile(join(folder, "notes.txt"), "");
  await choose(page, "Open a folder", folder);
  await expectText(page.getByRole("alert"), /no health\.lua/);
  await expectText(page.getByTestId("tally"), "5 pass");

  await mkdir(join(folder, "testdata"));
  await writeFile(join(folder, "health.lua"), SCRIPT);
  await writeFile(join(folder, "testdata/new.yaml"), oven());
  await writeFile(join(folder, "health_test.yaml"), "tests:\n- inputPath: testdata/gone.yaml\n  healthStatus: {state: Healthy}\n");
  await choose(page, "Open a folder", folder);
  await expectCases(page, "gone: No verdict, fails", "new: Progressing, not recorded");
  await expectText(page.getByTestId("warning"), /line 3, column 18: tests\[1\]\.healthStatus\.state is ignored/);
  await showCase(page, "gone");
  await expectText(page.getByTestId("actual"), "The file testdata/gone.yaml is missing.");
  await editCase(page, "Delete");
  await eventually(async () => assert.equal(await chip(page, "gone").count(), 0));
});

test("the export says how many cases its tests leave out, and offers to record them", async (t) => {
  const page = await startEmpty(t, SCRIPT, oven("status: {phase: Ready}"));
  await expectCases(page, "resource: Healthy, not recorded");
  await editCase(page, "Duplicate");
  await expectText(await openTab(page, "Coverage"), /counts 2 unrecorded cases/);
  await button(page, "Export").click();
  await downloaded(page, button(page, "Export as zip"));
  await expectText(page.getByRole("alert"), /leave out 2 unrecorded cases/);

  await button(page, "Export").click();
  await button(page, "Record all").click();
  await expectCases(page, "resource-copy: Healthy, passes", "resource: Healthy, passes");
  await downloaded(page, button(page, "Export as zip"));
  await expectText(page.getByRole("alert"), /It holds kitchen\.example\/Oven\.\s*$/);
});
