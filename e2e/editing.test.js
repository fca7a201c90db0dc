import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { test } from "node:test";
import {
  button, drop, editor, eventually, expectAccessible, expectText, expectVerdict, open, openExample, openTab, paste, textOf,
} from "./support/index.js";

test("closed libraries are named as the cause, and one click opens them", async (t) => {
  const page = await open(t);
  await button(page, "New").click();
  assert.equal(await page.getByRole("switch", { name: /useOpenLibs/ }).isChecked(), false);
  await paste(page, "Resource", "kind: Widget");
  await paste(page, "Script", 'return { status = "Healthy", message = string.upper(obj.kind) }');
  await expectVerdict(page, "Unknown", /with key 'upper'/);
  await button(page, "Turn on open libraries").click();
  await expectVerdict(page, "Healthy", "WIDGET");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Verdict");
});

test("the clock shows once the script reads it, and can be set", async (t) => {
  const page = await open(t, { timezoneId: "Asia/Tokyo" });
  const clock = page.getByLabel("Clock (UTC)");
  assert.equal(await clock.count(), 0);
  await page.getByRole("switch", { name: /useOpenLibs/ }).check();
  await paste(page, "Script", 'return { status = "Healthy", message = os.date("!%Y-%m-%d %H:%M:%S", os.time()) }');
  await clock.fill("2020-02-29T10:20:30");
  await expectVerdict(page, "Healthy", "2020-02-29 10:20:30");
  await button(page, "Use the real time").click();
  await expectVerdict(page, "Healthy", new RegExp(`^${new Date().getUTCFullYear()}-`));
});

test("a dropped or opened file replaces the text, which undo brings back", async (t) => {
  const page = await open(t);
  const example = await textOf(page, "Script");
  await drop(editor(page, "Script"), "a.lua", '\ufeffreturn {\r\n status = "Missing", message = obj.kind }\r\n');
  await expectVerdict(page, "Missing", "Widget");
  const choosing = page.waitForEvent("filechooser");
  await page.getByTitle("Open a resource file").click();
  await (await choosing).setFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from('{"kind":"J"}') });
  await expectVerdict(page, "Missing", "J");
  await drop(editor(page, "Script"), "a.png", [0x89, 0xff, 0xfe]);
  await expectText(page.getByRole("alert"), /a\.png .*not UTF-8/);
  await editor(page, "Script").press("ControlOrMeta+z");
  assert.equal(await textOf(page, "Script"), example);
});

test("the keyboard alone searches, leaves an editor, and opens an example", async (t) => {
  const page = await open(t);
  await editor(page, "Script").press("ControlOrMeta+f");
  await page.keyboard.type("Degraded");
  await page.locator(".cm-searchMatch").first().waitFor();
  await page.keyboard.press("Escape");
  const focused = () => page.evaluate(() => document.activeElement.textContent.trim());
  for (let presses = 0; (await focused()) !== "Examples"; presses++) {
    assert.ok(presses < 20, "the focus is trapped");
    await page.keyboard.press("Shift+Tab");
  }
  await page.keyboard.press("Enter");
  await button(page, "ready").first().waitFor();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expectVerdict(page, /Progressing|Degraded/);
});

test("the picker has every state of every example, each with the status it promises", async (t) => {
  const page = await open(t);
  const files = await readdir("examples", { recursive: true });
  const suites = files.filter((file) => file.endsWith("health_test.yaml") && !file.startsWith("bugs/"));
  const texts = await Promise.all(suites.map((file) => readFile(`examples/${file}`, "utf8")));
  for (const [index, suite] of suites.entries()) {
    const kind = suite.split("/")[1];
    const cases = [...texts[index].matchAll(/testdata\/(.*)\.yaml\s+healthStatus:\s+status: (\w+)/g)];
    await button(page, "Examples").click();
    const states = page.getByRole("group", { name: kind, exact: true }).getByRole("button");
    await eventually(async () => assert.deepEqual(await states.allInnerTexts(), cases.map(([, state]) => state)));
    await states.last().click();
    await expectVerdict(page, cases.at(-1)[2]);
  }
});

test("bad input gets a plain message, and the text stays", async (t) => {
  const page = await open(t);
  const healthy = 'return { status = "Healthy" }';
  await button(page, "New").click();
  await expectVerdict(page, "No verdict", /empty|Paste/);
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
  for (const [script, resource, message] of [
    [healthy, "", /empty/],
    [healthy, `local hs = {}\n${healthy}`, /Lua|script/],
    [healthy, "kind: A\nname: {{ .Values.name }}", /template/],
    [healthy, ["a0: &a0 x", ...bomb].join("\n"), /limit/],
    ["local t = {} t.t = t return t", "kind: A", /recursively nested/],
    [`return ${"(".repeat(200)}1${")".repeat(200)}`, "kind: A", /limit/],
    ["local s = 'x' while true do s = s .. s end", "kind: A", /memory|limit/],
  ]) {
    await paste(page, "Script", script);
    await paste(page, "Resource", resource);
    await expectVerdict(page, /No verdict|Unknown/, message);
    assert.equal(await textOf(page, "Script"), script);
    if (resource) assert.equal(await textOf(page, "Resource"), resource);
  }
});

test("input just inside the limits is judged, and just outside is refused by name", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", `a: ${"[".repeat(195)}${"]".repeat(195)}`);
  await paste(page, "Script", `return ${"(function() return ".repeat(18)}{ status = "Missing" }${" end)()".repeat(18)}`);
  await expectVerdict(page, "Missing");
  await paste(page, "Script", `local t = ${"{".repeat(58)}${"}".repeat(58)} return { status = "Degraded", message = "" .. 0${" + 1".repeat(190)} }`);
  await expectVerdict(page, "Degraded", "190");
  await paste(page, "Script", "-- a long script\n".repeat(20_000));
  await expectVerdict(page, /No verdict|Unknown/, /limit of 256 KiB/);
});

test("a paste past the size limit is refused, and the earlier text stays", async (t) => {
  const page = await open(t);
  const before = await textOf(page, "Resource");
  await paste(page, "Resource", "# a comment\n".repeat(1_500_000));
  await expectText(page.getByRole("alert"), /not pasted: .*16 MiB/);
  assert.equal(await textOf(page, "Resource"), before);
  await expectVerdict(page, "Healthy");
});

test("a resource larger than Kubernetes stores gets its verdict, and is not run as a case", async (t) => {
  const page = await open(t);
  await button(page, "New").click();
  await paste(page, "Script", 'return { status = "Healthy", message = #obj.list .. " items" }');
  await paste(page, "Resource", `kind: A\nlist:\n${"- 1\n".repeat(300_000)}`);
  await expectVerdict(page, "Healthy", "300000 items");
  await expectText(page.getByRole("region", { name: "Cases" }), /too large/);
});

test("axe finds nothing in either theme, wide or on a phone, and nothing overflows", async (t) => {
  const page = await open(t);
  await expectAccessible(page);
  for (const menu of ["Examples", "Workspaces", "Share"]) {
    await button(page, menu).click();
    await page.locator(":popover-open button").first().waitFor();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }
  await page.setViewportSize({ width: 360, height: 740 });
  await button(page, "Menu").click();
  await openExample(page, "CloneSet", "paused");
  await paste(page, "Script", "print(1) return obj.a.b");
  await page.getByRole("tab", { name: "Details" }).click();
  await openTab(page, "Output");
  await expectAccessible(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("typing in an example's kind only offers to leave its cases", async (t) => {
  const page = await open(t);
  await page.locator(".cm-line", { hasText: "kind: Widget" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("s");
  await button(page, /^spec-changed/).waitFor();
  await button(page, "Keep only my resource").click();
  await button(page, /^spec-changed/).waitFor({ state: "detached" });
});
