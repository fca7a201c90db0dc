import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { chip, expectCases } from "./support/cases.js";
import { button, eventually, expectAccessible, expectText, expectVerdict, open, openNew, openTab, paste } from "./support/index.js";

const ROLLOUT = await readFile("examples/rollout.yaml", "utf8");
const WIDGET = await readFile("examples/bugs/2-normal-start/bug.lua.txt", "utf8");
const ALWAYS = 'return { status = "Healthy" }';

const panel = (page) => page.getByRole("region", { name: "Recording", exact: true });
const guesses = (page) => page.getByRole("list", { name: "Guesses" });
const mark = (page) => panel(page).getByRole("combobox", { name: "Should be" });
const step = (page, number) => panel(page).getByRole("button", { name: new RegExp(`^Step ${number}:`) });
const labels = (page) => page.getByRole("list", { name: "Timeline" }).getByRole("button").evaluateAll((all) => all.map((one) => one.ariaLabel));

/** Waits until the steps read like `Degraded, transient-failure`. */
function expectSteps(page, ...expected) {
  return eventually(async () => assert.deepEqual(await labels(page), expected.map((label, at) => `Step ${at + 1}: ${label}`)));
}

const start = (t, script, recording = ROLLOUT) => openNew(t, script, recording);

test("a pasted recording leads to a finding, a draft, cases and a link", async (t) => {
  const page = await start(t, WIDGET);
  await expectSteps(page, "Progressing", "Degraded, transient-failure", "Degraded", "Healthy", "Progressing", "Healthy, early-healthy", "Healthy");
  await expectAccessible(page);
  const findings = await openTab(page, "Findings");
  await expectText(findings, /transient-failure Degraded, but well again at step 4 with the same spec\. A sync would have failed here/);
  await button(findings, "Step 2").click();
  await expectVerdict(page, "Degraded", "0 of 3 replicas are serving");

  await mark(page).selectOption("Degraded");
  await button(page, "Draft").click();
  const drafted = ["Progressing", "Degraded, transient-failure, should be Degraded", "Progressing", "Healthy", "Progressing", "Progressing", "Healthy"];
  await expectSteps(page, ...drafted);
  await expectText(guesses(page), /seems to have settled at steps 4 and 7/);
  await expectAccessible(page);

  await button(page, "Make cases").click();
  await expectText(page.getByTestId("tally"), "7 pass");
  await button(page, "Share").click();
  await eventually(async () => assert.match(page.url(), /#v/));
  const reader = await open(t, { url: page.url() });
  await expectSteps(reader, ...drafted);
  await expectText(reader.getByTestId("step"), /^Step 2 of 7/);
  await expectText(reader.getByTestId("tally"), "7 pass");
});

test("arrow keys go through the steps, which show their changes and follow the check", async (t) => {
  const page = await start(t, WIDGET, `${ROLLOUT.replaceAll("---\n", "")}apiVersion: example.com/v1\nkind: Wid^C`);
  await step(page, 4).click();
  await page.keyboard.press("ArrowRight");
  await expectVerdict(page, "Progressing", "Not seen yet");
  await expectText(panel(page).getByRole("list", { name: "Changes" }), /spec\.image shop\/widget:1\.1 → shop\/widget:1\.2/);
  await expectText(panel(page), /Left out at line \d+: The last step is cut off\./);
  for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expectVerdict(page, "Degraded", "2 of 3 replicas are serving");
  await eventually(async () => assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Step 3: Degraded"));

  await paste(page, "Script", 'return { status = "Suspended" }');
  await page.keyboard.press("ArrowLeft");
  await expectSteps(page, ...Array(6).fill("Suspended"), "Suspended, never-healthy");
  await expectText(page.getByTestId("step"), /^Step 3 of 7/);
  await page.getByRole("combobox", { name: "System" }).selectOption("kstatus");
  await expectSteps(page, "Current, early-healthy", "InProgress", "InProgress", "Current", "InProgress", "Current, early-healthy", "Current");
});

test("each object has its timeline, and a mark outlasts a reload", async (t) => {
  const [first, second] = ROLLOUT.split("---\n");
  const page = await start(t, WIDGET, [first, second.replace("demo", "twin"), second].join("---\n"));
  await expectSteps(page, "Progressing", "Degraded");
  await panel(page).getByLabel("Object").selectOption("example.com/Widget shop/twin");
  await expectSteps(page, "Degraded");
  await mark(page).selectOption("Progressing");
  await expectSteps(page, "Degraded, should be Progressing");
  await page.reload();
  await expectSteps(page, "Degraded, should be Progressing");
  await panel(page).getByLabel("Object").selectOption("example.com/Widget shop/demo");
  await expectSteps(page, "Progressing", "Degraded");
  assert.equal(await mark(page).inputValue(), "not marked");
});

test("a dump splits into cases, which Undo takes back, and kstatus gives a second opinion", async (t) => {
  const steps = ROLLOUT.split("---\n");
  const page = await start(t, ALWAYS, [steps[3], steps[1].replace("demo", "slow")].join("---\n"));
  await button(page, "Make cases").click();
  await chip(page, "widget-slow").click();
  await expectText(page.getByTestId("warning"), /The check says Healthy, but kstatus says that it is still reconciling/);
  await expectText(await openTab(page, "Findings"), /second-opinion/);
  await button(page, "Undo split").click();
  await expectCases(page, "resource: Not tested, not recorded");
});

test("a draft passes the cases, and its guesses go when it does", async (t) => {
  const page = await open(t);
  await expectText(page.getByTestId("tally"), /pass/);
  await paste(page, "Script", ALWAYS);
  await button(page, "Draft").click();
  await expectText(guesses(page), /Going by the names/);
  assert.doesNotMatch(await guesses(page).innerText(), /The draft fails/);
  await paste(page, "Script", ALWAYS);
  await guesses(page).waitFor({ state: "detached" });
});
