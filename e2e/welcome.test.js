// The first minute: the opening example, the bugs, the empty page and the help.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { showCase } from "./support/cases.js";
import { button, editor, eventually, expectAccessible, expectText, expectVerdict, open, openTab, paste, textOf } from "./support/index.js";

const help = (page) => page.getByRole("region", { name: "Help" });

async function expectClean(page) {
  await expectText(page.getByTestId("tally"), /^\d+ pass$/);
  await expectText(await openTab(page, "Findings"), /found nothing wrong/);
  await expectText(page.getByTestId("warning"), "");
}

test("the opening example is clean, and waits while its resource starts", async (t) => {
  const page = await open(t);
  await expectClean(page);
  await showCase(page, "starting");
  await expectVerdict(page, "Progressing", "1 of 3 replicas is serving");
  assert.match(await textOf(page, "Resource"), /type: Ready\s+status: "False"/);
});

test("each bug opens on its wrong verdict, one click from its cure", async (t) => {
  const bugs = [
    [/^Healthy too early/, "Healthy", "Progressing"],
    [/^Degraded during a normal start/, "Degraded", "Progressing"],
    [/^A crash on a new resource/, "Unknown", "Progressing"],
    [/^The first condition wins/, "Healthy", "Degraded"],
    [/^Passes its tests/, "Unknown", "Healthy"],
  ];
  assert.equal((await readdir("examples/bugs")).length, bugs.length);
  const page = await open(t);
  for (const [title, wrong, right] of bugs) {
    await button(page, "Examples").click();
    await button(page, title).click();
    await expectText(page.getByTestId("bug-note"), title);
    await expectVerdict(page, wrong);
    await button(page, "Show the cure").click();
    await expectVerdict(page, right);
    await expectClean(page);
  }
  await button(page, "Show the bug").click();
  await expectVerdict(page, "Unknown");
  await expectAccessible(page);

  await paste(page, "Resource", "apiVersion: a.io/v1\nkind: Oven\n");
  await page.getByTestId("bug-note").waitFor({ state: "detached" });
  await eventually(async () => assert.doesNotMatch(await textOf(page, "Script"), /string\.format/));
});

test("an empty page offers four ways in, each with a sample", async (t) => {
  const page = await open(t);
  const ways = page.getByRole("region", { name: "Ways to start" });
  async function sample(noun) {
    await button(page, "New").click();
    await button(ways, `Try a sample ${noun}`).click();
    await ways.waitFor({ state: "detached" });
  }
  await sample("resource");
  await expectVerdict(page, "Progressing", /Waiting for rollout to finish/);
  await sample("script");
  await expectText(page.getByTestId("tally"), "5 pass");
  await sample("configuration");
  await expectText(page.getByRole("region", { name: "Open configuration" }), /argocd-cm/);
  await expectVerdict(page, "Healthy", "All 3 replicas are serving");
  await sample("recording");
  await button(page, "Step 2: Degraded, transient-failure").waitFor();

  await button(page, "New").click();
  await expectText(ways, /Draft/);
  await expectAccessible(page);
});

test("help opens by its button and its keys, and links to pages that exist", async (t) => {
  const page = await open(t);
  await button(page, "Help").click();
  await expectText(help(page), /Degraded\s+waiting will not help\s+fails[^]*useOpenLibs[^]*Ctrl\+Space/);
  await expectAccessible(page);
  const links = await help(page).locator('a[href^="docs/"]').evaluateAll((all) => all.map((link) => link.href));
  assert.equal(links.length, 4);
  for (const link of links) assert.ok((await fetch(link)).ok, link);
  for (const [key, state] of [["Escape", "hidden"], ["?", "visible"], ["F1", "hidden"]]) {
    await page.keyboard.press(key);
    await help(page).waitFor({ state });
  }
  await editor(page, "Script").press("?");
  assert.match(await textOf(page, "Script"), /\?/);
  assert.equal(await help(page).isVisible(), false);
  await page.keyboard.press("F1");
  await help(page).waitFor();
});

test("each idiom in the help runs with closed libraries, and does what its title says", async (t) => {
  const widget = (rest, metadata = "") => `kind: Widget\nmetadata: {generation: 1, ${metadata}}\n${rest}`;
  const settled = widget("status: {observedGeneration: 1, readyReplicas: 1}");
  const expected = {
    "A field that may be absent": [widget(""), "Progressing", "None is ready"],
    "A status from before the last change": [widget("status: {observedGeneration: 0}"), "Progressing", "Not seen yet"],
    "A condition, wherever it stands": [widget('status: {conditions: [{type: A}, {type: Stalled, status: "True", message: stuck}]}'), "Degraded", "stuck"],
    "An annotation": [widget("", 'annotations: {example.com/paused: "true"}'), "Suspended", "Paused"],
    "A message without the string library": [widget("status: {errors: [a, b]}"), "Degraded", "2 errors: a, b"],
  };
  const page = await open(t);
  await button(page, "New").click();
  await button(page, "Help").click();
  await help(page).getByRole("figure").first().waitFor();
  const idioms = await help(page).getByRole("figure").evaluateAll((all) => all.map((one) => [...one.children].map((part) => part.textContent)));
  assert.deepEqual(idioms.map(([title]) => title), Object.keys(expected));
  await page.keyboard.press("Escape");
  for (const [title, code] of idioms) {
    const [resource, status, message] = expected[title];
    await paste(page, "Script", `${code}\nreturn { status = "Healthy" }`);
    await paste(page, "Resource", resource);
    await expectVerdict(page, status, message);
    await paste(page, "Resource", settled);
    await expectVerdict(page, "Healthy");
  }
});

test("showing the cure keeps the user's own attempt", async (t) => {
  const page = await open(t);
  await button(page, "Examples").click();
  await button(page, /^Healthy too early/).click();
  await page.getByRole("textbox", { name: "Script", exact: true }).press("ControlOrMeta+End");
  await page.keyboard.type("-- my attempt");
  await button(page, "Show the cure").click();
  await expectVerdict(page, "Progressing");
  await expectText(page.getByRole("alert"), /kept under Workspaces/);
  assert.doesNotMatch(await textOf(page, "Script"), /my attempt/);
  await button(page, "Workspaces").click();
  await page.locator(".saved code").click();
  await expectVerdict(page, "Healthy");
  assert.match(await textOf(page, "Script"), /my attempt/);
});
