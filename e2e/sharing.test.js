import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { expectCases } from "./support/cases.js";
import {
  button, clipboard, downloaded, drop, editor, eventually, expectText, expectVerdict, open, paste, profile, saying, site, textOf, visit,
} from "./support/index.js";

const SCRIPT = 'return { status = "Degraded", message = obj.status.reason }';
const RESOURCE = "kind: Database\nspec:\n  password: hunter2\nstatus:\n  reason: No disk\n";
const menu = (page) => page.getByRole("region", { name: "Link" }).getByRole("status");

async function share(page) {
  await button(page, "Share").click();
  await expectText(menu(page), /Link copied/);
  await page.keyboard.press("Escape");
  return page.url();
}

test("one click puts the link in the address bar and on the clipboard, and a fresh profile opens it", async (t) => {
  const page = await open(t);
  await paste(page, "Script", saying("héllo 😀"));
  await button(page, "Share").click();
  await page.waitForURL(/#v1\./);
  await expectText(menu(page), new RegExp(`Link copied.* ${page.url().length} characters`, "s"));
  assert.equal(await clipboard(page), page.url());
  await expectVerdict(await open(t, { url: page.url() }), "Healthy", "héllo 😀");
  await paste(page, "Script", saying("later"));
  await expectVerdict(page, "Healthy", "later");
  assert.equal(page.url(), site.url);
});

test("a link fixes the clock that the script read", async (t) => {
  const page = await open(t);
  await page.getByRole("switch", { name: /useOpenLibs/ }).check();
  await paste(page, "Script", 'return { status = "Missing", message = "at " .. os.time() }');
  await expectVerdict(page, "Missing");
  const reader = await open(t, { url: await share(page) });
  await button(reader, "Use the real time").waitFor();
  await expectVerdict(reader, "Missing", await page.getByTestId("message").innerText());
});

test("a link keeps the work that it replaces, and a bad one says what is wrong", async (t) => {
  const link = await share(await open(t));
  const page = await open(t);
  await paste(page, "Script", saying("mine"));
  await page.goto(link.slice(0, -20));
  await expectText(page.getByRole("alert"), /cut short/);
  await page.goto(link.replace("#v1.", "#v9."));
  await expectText(page.getByRole("alert"), /newer healthpad/);
  await expectVerdict(page, "Healthy", "mine");
  await page.goto(link);
  await expectVerdict(page, "Healthy", /replicas/);
  await button(page, "Workspaces").click();
  await button(page, /mine/).click();
  await expectVerdict(page, "Healthy", "mine");
  await expectText((await open(t, { url: link.slice(0, -20) })).getByRole("alert"), /cut short/);
});

test("a secret holds the link back, and the fields that the script reads go without it", async (t) => {
  const page = await open(t);
  await paste(page, "Script", SCRIPT);
  await paste(page, "Resource", RESOURCE);
  const before = await clipboard(page);
  await button(page, "Share").click();
  await expectText(menu(page), /may hold secrets.*A password or key.*line 3/s);
  assert.deepEqual([page.url(), await clipboard(page)], [site.url, before]);
  await button(page, "Copy link anyway").click();
  await page.waitForURL(/#v1\./);

  await page.getByRole("switch", { name: /Only the fields/ }).check();
  await expectText(menu(page), /Nothing looks secret.*Every verdict stays the same/s);
  await page.keyboard.press("Escape");
  await button(page, "Share").click();
  await expectText(menu(page), /Every verdict stays the same/);
  assert.equal(page.url(), site.url);
  await button(page, "Copy as Markdown").click();
  await expectText(menu(page), /Bug report copied/);
  const report = await clipboard(page);
  assert.ok(report.startsWith("**Verdict: Degraded**") && report.includes(SCRIPT) && !report.includes("hunter2"));

  const reader = await open(t, { url: report.match(/<(http.*)>/)[1] });
  await expectVerdict(reader, "Degraded", "No disk");
  assert.equal(await textOf(reader, "Resource"), "kind: Database\nstatus:\n  reason: No disk\n");
  assert.equal(await textOf(page, "Resource"), RESOURCE);
});

test("a link too long for chat offers a file, which the page opens under any name", async (t) => {
  const page = await open(t);
  await paste(page, "Script", `${saying("long")} -- ${randomBytes(2000).toString("hex")}`);
  await button(page, "Share").click();
  await expectText(menu(page), /chat tools may cut short/);
  const { bytes } = await downloaded(page, button(page, "Download file"));
  const reader = await open(t);
  await drop(editor(reader, "Script"), "message.txt", bytes);
  await expectVerdict(reader, "Healthy", "long");
});

test("nothing leaves, and nothing is called safe, until the search for secrets has answered", async (t) => {
  const context = await profile(t);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route(/analysis-.*wasm/, (route) => released.then(() => route.continue()));
  const page = await visit(context);
  await page.evaluate(() => navigator.clipboard.writeText("before"));
  await paste(page, "Script", saying("late"));
  await paste(page, "Resource", "apiVersion: a.io/v1\nkind: Mine\n");
  await button(page, "Share").click();
  await expectText(menu(page), "Looking for secrets…");
  assert.deepEqual([page.url(), await button(page, /Copy/).count()], [site.url, 0]);
  release();
  await expectText(menu(page), /Link copied/);
  assert.equal(await clipboard(page), page.url());
  const reader = await open(t, { url: page.url() });
  await expectVerdict(reader, "Healthy", "late");
  await expectCases(reader, "resource: Healthy, not recorded");
  assert.equal(page.url(), reader.url());
});

test("a search for secrets that fails says so, and can be tried again", async (t) => {
  const context = await profile(t);
  await context.route(/analysis-.*wasm/, (route) => route.abort());
  const page = await visit(context);
  await button(page, "Share").click();
  await expectText(menu(page), /Nothing was copied.*download.*failed/);
  assert.equal(page.url(), site.url);
  await context.unrouteAll();
  await button(menu(page), "Try again").click();
  await expectText(menu(page), /Link copied/);
});

test("a secret that the verdict needs is still flagged after trimming", async (t) => {
  const page = await open(t);
  await paste(page, "Script", 'return { status = "Healthy", message = tostring(#obj.env[1].value) }');
  await paste(page, "Resource", "kind: App\nenv:\n- value: $up3r!\n  name: DB_PASS\n");
  await button(page, "Share").click();
  await expectText(menu(page), /may hold secrets.*line 3.*whole workspace/s);
  await page.getByRole("switch", { name: /Only the fields/ }).check();
  await expectText(menu(page), /may hold secrets.*Every verdict stays the same/s);
});

test("Back leads from a link to the work before it, and Forward to what became of the link", async (t) => {
  const link = await share(await open(t));
  const page = await open(t);
  await paste(page, "Script", saying("mine"));
  await page.goto(link);
  await expectVerdict(page, "Healthy", /replicas/);
  await page.goBack();
  await expectVerdict(page, "Healthy", "mine");
  await page.goForward();
  await expectVerdict(page, "Healthy", /replicas/);
  assert.equal(page.url(), link);
  await paste(page, "Script", saying("theirs, edited"));
  await page.goBack();
  await expectVerdict(page, "Healthy", "mine");
  await page.goForward();
  await expectVerdict(page, "Healthy", "theirs, edited");
  await page.reload();
  await expectVerdict(page, "Healthy", "theirs, edited");
  await page.goBack();
  await expectText(page.getByRole("alert"), /under Workspaces/);
});

test("on the real time the verdict turns when the timeline says", async (t) => {
  const deadline = Date.UTC(2030, 0, 1, 12, 10) / 1000;
  // Before the page loads: a timer that was set before the clock is replaced can no longer be cleared.
  const context = await profile(t);
  await context.clock.setFixedTime((deadline - 20) * 1000);
  const page = await visit(context);
  await paste(page, "Script", `return { status = require("os").time() < ${deadline} and "Progressing" or "Degraded" }`);
  await expectText(page.getByTestId("timeline"), "Progressing until 12:10:00, then Degraded");
  await page.clock.setFixedTime(deadline * 1000);
  await expectVerdict(page, "Degraded");
  await page.clock.setFixedTime((deadline + 120) * 1000);
  await eventually(async () => assert.equal(await page.getByLabel("Clock (UTC)").inputValue(), "2030-01-01T12:12"));
});

test("many copies of applied manifests do not hide a password", async (t) => {
  const page = await open(t);
  const applied = "kind: A\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{\"kind\": \"A\"}'\n---\n";
  await paste(page, "Resource", applied.repeat(120) + RESOURCE);
  await button(page, "Share").click();
  await expectText(menu(page).getByRole("listitem").first(), /A password or key.*line 603/);
  await expectText(menu(page), /Only 100 places are listed/);
  await button(page, "Download file anyway").waitFor();
});
