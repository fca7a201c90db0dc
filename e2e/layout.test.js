import assert from "node:assert/strict";
import { test } from "node:test";
import { chip, expectCases, showCase, strip } from "./support/cases.js";
import {
  button, doubleClick, editor, eventually, expectAccessible, expectInView, expectText, expectVerdict, open, openNew, openTab, paste, profile, saying, tap, textOf, visit,
} from "./support/index.js";

const filler = (line) => Array.from({ length: 90 }, (_, at) => line(at)).join("\n");
const SCRIPT = `${filler((at) => `-- above ${at}`)}
if obj.status.phase == "Burnt" then
  return { status = "Degraded", message = "Burnt" }
end
${filler((at) => `-- below ${at}`)}
return { status = "Healthy" }`;
const oven = (phase) => `apiVersion: kitchen.example/v1
kind: Oven
spec:
${filler((at) => `  above${at}: 1`)}
status:
  phase: ${phase}
${filler((at) => `  below${at}: 1`)}`;

const splitter = (page, name) => page.getByRole("separator", { name });
const scroller = (page, label) => page.locator(".cm-scroller", { has: editor(page, label) });
const sizeOf = async (page, label) => scroller(page, label).boundingBox();
const scrollTop = (page, label) => scroller(page, label).evaluate((it) => it.scrollTop);
const frames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

test("panes resize by key and by mouse, stay so, and reset", async (t) => {
  const page = await open(t);
  const usual = await sizeOf(page, "Script");
  const expectWidth = (holds) => eventually(async () => assert.ok(holds((await sizeOf(page, "Script")).width)));
  await splitter(page, "first editor").press("ArrowLeft");
  await expectWidth((width) => width < usual.width - 20);

  await splitter(page, "first editor").hover();
  await page.mouse.down();
  await page.mouse.move(300, 400, { steps: 2 });
  await page.mouse.up();
  await expectWidth((width) => Math.abs(width - 300) < 3);

  const panel = await openTab(page, "Trace");
  await splitter(page, "open tab").press("Home");
  await eventually(async () => assert.ok((await panel.boundingBox()).height > 500));
  await expectAccessible(page);

  await page.reload();
  await expectWidth((width) => Math.abs(width - 300) < 3);
  await doubleClick(splitter(page, "first editor"));
  await expectWidth((width) => width === usual.width);
});

test("a stored layout opens, and a damaged one or no storage does no harm", async (t) => {
  const context = await profile(t);
  const page = await visit(context);
  for (const [stored, share] of [['{"script":30.0,"editors":60.0,"upper":40.0,"wraps":false}', "30"], ['{"script":-5}', "15"], ["{", "56"]]) {
    await page.evaluate((text) => localStorage.setItem("healthpad.layout.v1", text), stored);
    await page.reload();
    assert.equal(await splitter(page, "first editor").getAttribute("aria-valuenow"), share);
  }
  await context.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("blocked"); } }));
  await page.reload();
  await splitter(page, "first editor").press("End");
  await eventually(async () => assert.equal(await splitter(page, "first editor").getAttribute("aria-valuenow"), "85"));
});

test("a paste or a case brings the deciding line and field into view, and typing or scrolling does not", async (t) => {
  const page = await openNew(t, SCRIPT, oven("Burnt"));
  await expectInView(page, "Script", '"Degraded"');
  await expectInView(page, "Resource", "phase: Burnt");
  await openTab(page, "Trace");
  await expectInView(page, "Script", '"Degraded"');

  const before = await scrollTop(page, "Script");
  await editor(page, "Resource").locator(".decided").click();
  await page.keyboard.press("End");
  await page.keyboard.type("x");
  await expectVerdict(page, "Healthy");
  await frames(page);
  assert.equal(await scrollTop(page, "Script"), before);

  await button(page, "Add case").click();
  await chip(page, "case").waitFor();
  await paste(page, "Resource", oven("Burnt"));
  await expectVerdict(page, "Degraded");
  await showCase(page, "resource");
  await expectInView(page, "Script", '"Healthy"');
  await expectInView(page, "Resource", "phase: Burntx");

  await scroller(page, "Script").hover();
  await page.mouse.wheel(0, -100_000);
  await eventually(async () => assert.equal(await scrollTop(page, "Script"), 0));
  await button(page, "Hide").click();
  await frames(page);
  assert.equal(await scrollTop(page, "Script"), 0);
});

test("what the API server adds starts folded, and is still the text", async (t) => {
  const yaml = `kind: Oven
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"kind":

      "Oven"}
  managedFields:
  - manager: first
    operation: Update
  - manager: second
  name: big`;
  const page = await openNew(t, 'return { status = "Healthy", message = #obj.metadata.managedFields .. " managers" }', yaml);
  await expectVerdict(page, "Healthy", "2 managers");
  assert.match(await textOf(page, "Resource"), /configuration: \|\n {2}managedFields:\n {2}name: big$/);
  for (const fold of [1, 0]) await editor(page, "Resource").locator(".fold").nth(fold).click();
  assert.equal(await textOf(page, "Resource"), yaml);

  await paste(page, "Resource", JSON.stringify({ kind: "Oven", metadata: { managedFields: [{ manager: "first" }], name: "big" } }, null, 2));
  await expectVerdict(page, "Healthy", "1 managers");
  assert.match(await textOf(page, "Resource"), /"managedFields": \[\n {4}\],\n {4}"name"/);

  await paste(page, "Resource", `metadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{"kind": "Oven"}\n\n      '\n  name: big`);
  await eventually(async () => assert.match(await textOf(page, "Resource"), /configuration:\n {2}name: big$/));
});

test("long lines wrap until that is switched off, which is remembered", async (t) => {
  const page = await openNew(t, saying("long ".repeat(60)), "kind: Oven");
  const overflows = () => scroller(page, "Script").evaluate((it) => it.scrollWidth > it.clientWidth);
  await expectVerdict(page, "Healthy");
  assert.equal(await overflows(), false);
  await page.getByLabel("Wrap long lines").uncheck();
  await eventually(async () => assert.ok(await overflows()));
  await page.reload();
  await expectVerdict(page, "Healthy");
  assert.ok(await overflows());
});

test("the verdict is as high as it needs, and does not shrink while the user types", async (t) => {
  const page = await openNew(t, saying("short"), "kind: Oven");
  const top = async () => (await strip(page).boundingBox()).y;
  await expectVerdict(page, "Healthy", "short");
  const low = await top();
  await paste(page, "Script", saying("long ".repeat(60)));
  await expectVerdict(page, "Healthy", /^long/);
  const high = await top();
  assert.ok(high > low + 40);
  for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.type(" and nil");
  await expectVerdict(page, "Healthy", "");
  assert.ok((await top()) >= high);
});

test("failing cases come first, and the arrow keys go through the list", async (t) => {
  const page = await openNew(t, saying("yes"), "kind: Oven");
  await button(page, "Record").click();
  await expectCases(page, "resource: Healthy, passes");
  await button(page, "Add case").click();
  await chip(page, "case").waitFor();
  await paste(page, "Resource", "kind: Oven\nhot: true");
  await button(page, "Record").click();
  await expectCases(page, "resource: Healthy, passes", "case: Healthy, passes");
  await paste(page, "Script", `if obj.hot then return { status = "Degraded" } end ${saying("yes")}`);
  await expectCases(page, "case: Degraded, fails", "resource: Healthy, passes");
  await chip(page, "case").press("ArrowDown");
  await expectVerdict(page, "Healthy", "yes");
});

test("on a phone the panes are tabs under the verdict, with room for a finger and nothing off the screen", async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 568 }, hasTouch: true });
  const tab = (name) => page.getByRole("tab", { name });
  const shown = { Script: editor(page, "Script"), Resource: editor(page, "Resource"), Cases: strip(page), Details: button(page, "Trace") };
  async function expectFit() {
    const faults = await page.evaluate(() => {
      const controls = [...document.querySelectorAll(".button, .tab, .field, .switch, .cases .chip, [data-testid=status]")];
      const isFaulty = (it) => {
        const { height, left, right } = it.getBoundingClientRect();
        return left < 0 || right > innerWidth || (it.tagName !== "H2" && height < 34);
      };
      const faulty = controls.filter((it) => it.checkVisibility({ visibilityProperty: true }) && isFaulty(it));
      const { scrollWidth, scrollHeight } = document.documentElement;
      return [...faulty.map((it) => it.outerHTML), ...(scrollWidth > innerWidth || scrollHeight > innerHeight ? ["the page scrolls"] : [])];
    });
    assert.deepEqual(faults, []);
  }
  for (const name of Object.keys(shown)) {
    await tap(tab(name));
    await shown[name].waitFor();
    for (const other of Object.keys(shown)) assert.equal(await shown[other].isVisible(), other === name);
    assert.ok(await page.getByTestId("status").isVisible());
    await expectFit();
  }
  await expectText(await openTab(page, "Trace"), /Conditions tested/);
  await tap(button(page, "Menu"));
  await expectFit();
  await expectAccessible(page);
  await tap(button(page, "Menu"));

  await tap(tab("Script"));
  await paste(page, "Script", "local now = require('os').time()\nreturn obj.no.such");
  await page.getByLabel("Clock (UTC)").waitFor();
  await expectFit();
  await tab("Script").press("ArrowRight");
  await shown.Resource.waitFor();
  await tap(button(page.getByRole("region", { name: "Verdict" }), "line 2").first());
  await shown.Script.waitFor();

  await page.setViewportSize({ width: 667, height: 375 });
  await eventually(async () => assert.ok((await sizeOf(page, "Script")).height > 200));
  await expectFit();
});

test("undo takes back a paste over the example", async (t) => {
  const page = await open(t);
  for (const [label, text] of [["Resource", "apiVersion: kitchen.example/v1\nkind: Oven\nmetadata: {name: big}"], ["Script", saying("mine")]]) {
    const before = await textOf(page, label);
    await paste(page, label, text);
    await eventually(async () => assert.equal(await textOf(page, label), text));
    await page.keyboard.press("ControlOrMeta+z");
    await eventually(async () => assert.equal(await textOf(page, label), before));
  }
});
