import assert from "node:assert/strict";
import { test } from "node:test";
import { button, editor, eventually, expectText, expectVerdict, open, openTab, paste, textOf } from "./support/index.js";

const PHASE = 'return { status = obj.status.phase, message = obj.metadata.name .. " has " .. 6 / 2 }';
const widget = (phase) => `kind: Widget\nmetadata:\n  name: w\nstatus:\n  phase: ${phase}\n`;

test("the verdict follows a pasted script, a pasted resource and each keystroke", async (t) => {
  const page = await open(t);
  await paste(page, "Script", PHASE);
  await paste(page, "Resource", widget("Suspended"));
  await expectVerdict(page, "Suspended", "w has 3");
  await paste(page, "Resource", widget("Deg").trimEnd());
  await page.keyboard.type("raded");
  await expectVerdict(page, "Degraded", "w has 3");
  await expectText(page.locator(".verdict [aria-live][aria-atomic]"), "Degraded. w has 3");
});

test("a script error has Argo CD's words, is marked after wide characters, and moves nothing", async (t) => {
  const page = await open(t);
  const before = await page.locator(".panes").boundingBox();
  await paste(page, "Script", '-- é😀\r\nreturn obj.nothing.here');
  await expectVerdict(page, "Unknown", /^<string>:2: attempt to index a non-table object\(nil\) with key 'here'/);
  const marked = editor(page, "Script").locator(".cm-lintRange-error");
  await eventually(async () => assert.match((await marked.allInnerTexts()).join(""), /^(obj\.nothing\.)?here$/));
  assert.deepEqual(await page.locator(".panes").boundingBox(), before);
  await button(page.getByRole("region", { name: "Verdict" }), "line 2").first().click();
  assert.match(await page.evaluate(() => getSelection().toString()), /here$/);
});

test("a YAML error names its place, and is marked until it is mended", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", "kind: Widget\nstatus: *nothing\n");
  await expectVerdict(page, "No verdict");
  await button(page, "line 2, column 9").waitFor();
  const marked = editor(page, "Resource").locator(".cm-lintRange-error");
  await marked.first().waitFor();
  await paste(page, "Resource", widget("Healthy"));
  await eventually(async () => assert.equal(await marked.count(), 0));
});

test("an endless loop times out, and an edit cancels one that is still running", async (t) => {
  const page = await open(t);
  await paste(page, "Script", "while true do end");
  await expectVerdict(page, "Unknown", /context deadline exceeded/);
  await paste(page, "Script", "repeat until false");
  await page.getByText("Still running…").waitFor();
  await paste(page, "Script", 'return { status = "Healthy", message = "again" }');
  await expectVerdict(page, "Healthy", "again");
});

test("HTML in a message or in printed output stays text", async (t) => {
  const page = await open(t);
  const html = "<img src=x onerror=alert(1)><b>bold</b>";
  await paste(page, "Script", `print("${html}") return { status = "Healthy", message = "${html}" }`);
  await expectVerdict(page, "Healthy", html);
  await expectText(await openTab(page, "Output"), `${html}\n`);
  assert.equal(await page.locator("main b, main img[src=x]").count(), 0);
  assert.ok((await textOf(page, "Script")).includes(html));
});

test("the verdict follows a script that is typed through errors and empty results", async (t) => {
  const page = await open(t);
  await editor(page, "Script").press("ControlOrMeta+a");
  await page.keyboard.type("return obj.nothing.here", { delay: 60 });
  await expectVerdict(page, "Unknown", /with key 'here'/);
});
