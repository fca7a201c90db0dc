import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { showCase } from "./support/cases.js";
import {
  button, downloaded, drop, editor, eventually, expectText, expectVerdict, open, openExample, paste, profile, saying, site, visit,
} from "./support/index.js";

async function write(page, message) {
  await paste(page, "Script", saying(message));
  await expectVerdict(page, "Healthy", message);
}

async function expectSaved(page, messages) {
  await button(page, "Workspaces").click();
  const previews = page.locator(".saved code");
  await eventually(async () => assert.deepEqual((await previews.allInnerTexts()).sort(), messages.map(saying)));
  await page.keyboard.press("Escape");
}

test("a reload straight after an edit loses nothing, and a new tab resumes it", async (t) => {
  const page = await open(t);
  await page.getByRole("switch", { name: /useOpenLibs/ }).check();
  await paste(page, "Script", saying("mine"));
  await page.reload();
  await expectVerdict(page, "Healthy", "mine");
  assert.ok(await page.getByRole("switch", { name: /useOpenLibs/ }).isChecked());
  await expectVerdict(await visit(page.context()), "Healthy", "mine");
  await expectSaved(page, ["mine"]);
});

test("workspaces are named, copied, kept when an example opens, and deleted", async (t) => {
  const page = await open(t);
  await write(page, "first");
  await button(page, "Workspaces").click();
  await page.getByLabel("Workspace name").pressSequentially("Our check");
  await button(page, "Duplicate").click();
  await write(page, "second");
  await openExample(page, "CloneSet", "paused");
  await expectVerdict(page, "Suspended");
  await expectSaved(page, ["first", "second"]);

  await button(page, "Workspaces").click();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete Our check copy").click();
  await button(page, /^Our check (?!copy)/).click();
  await expectVerdict(page, "Healthy", "first");
  await expectSaved(page, ["first"]);
});

test("two tabs on one workspace keep both versions", async (t) => {
  const one = await open(t);
  await write(one, "shared");
  await expectSaved(one, ["shared"]);
  const two = await visit(one.context());
  await write(one, "one");
  await expectSaved(one, ["one"]);
  await write(two, "two");
  await expectText(two.getByRole("alert"), /Another tab/);
  for (const [page, message] of [[one, "one"], [two, "two"]]) {
    await page.reload();
    await expectVerdict(page, "Healthy", message);
    await expectSaved(page, ["one", "two"]);
  }
});

/** Two tabs on one saved workspace, which has an example's cases. */
async function twoTabs(t) {
  const one = await open(t);
  await button(one, "Workspaces").click();
  await one.getByLabel("Workspace name").fill("Ours");
  await button(one, /^Ours/).waitFor();
  await one.keyboard.press("Escape");
  return [one, await visit(one.context())];
}

async function savedTitles(page) {
  await button(page, "Workspaces").click();
  await page.locator(".saved").first().waitFor();
  const titles = await page.locator(".saved strong").allInnerTexts();
  await page.keyboard.press("Escape");
  return titles;
}

test("looking at cases in one tab is never in the way of typing in another", async (t) => {
  const [one, two] = await twoTabs(t);
  await expectText(one.getByTestId("tally"), /pass/);
  const cases = await one.locator(".cases .chip[aria-label]:not([aria-current])").evaluateAll((all) => all.map((chip) => chip.textContent));
  await showCase(one, cases[0]);
  assert.deepEqual(await savedTitles(one), ["Ours"]);
  await editor(two, "Script").press("ControlOrMeta+Home");
  await two.keyboard.type("-- newest\n");
  assert.deepEqual(await savedTitles(two), ["Ours"]);
  await showCase(one, cases[1]);
  assert.deepEqual(await savedTitles(one), ["Ours"]);
  await expectText(editor(await visit(one.context()), "Script"), /^-- newest/);

  await editor(one, "Script").press("Enter");
  await expectText(one.getByRole("alert"), /Another tab.*Ours copy/);
  assert.deepEqual(await savedTitles(one), ["Ours copy", "Ours"]);
});

test("work that another tab has deleted is kept when an example opens", async (t) => {
  const [one, two] = await twoTabs(t);
  await expectText(two.getByTestId("tally"), /pass/);
  await button(one, "New").click();
  await button(one, "Workspaces").click();
  one.once("dialog", (dialog) => dialog.accept());
  await button(one, "Delete Ours").click();
  await eventually(async () => assert.equal(await two.evaluate(() => localStorage.length), 0));
  await openExample(two, "CloneSet", "paused");
  await expectText(two.getByRole("alert"), /earlier work is kept/);
  assert.deepEqual(await savedTitles(two), ["Ours"]);
});

function fillStorage(page) {
  return page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
}

test("the warning that nothing is saved outlasts other notices", async (t) => {
  const page = await open(t);
  await fillStorage(page);
  await write(page, "precious");
  await expectText(page.getByRole("alert"), /not being saved/);
  await button(page, "Export").click();
  await downloaded(page, button(page, "Export as zip"));
  await expectText(page.getByRole("alert"), /not being saved.*Unzip/s);
  await button(page, "Dismiss").last().click();
  await write(page, "more precious");
  await expectText(page.getByRole("alert"), /^Your work is not being saved[^]*Download$/);
});

test("work that is discarded is not said to be kept", async (t) => {
  const page = await open(t);
  await write(page, "short");
  await expectSaved(page, ["short"]);
  await fillStorage(page);
  await write(page, "too long for the room that the saved version has, by far and away");
  await expectText(page.getByRole("alert"), /not being saved/);
  page.once("dialog", (dialog) => dialog.accept());
  await openExample(page, "CloneSet", "paused");
  await expectVerdict(page, "Suspended");
  assert.equal(await page.getByRole("alert").innerText(), "");
});

test("full storage is said, and the download that it offers opens again", async (t) => {
  const page = await open(t);
  await fillStorage(page);
  await write(page, "precious");
  await expectText(page.getByRole("alert"), /not being saved.*full or blocked/);
  const file = await downloaded(page, button(page, "Download"));
  assert.equal(file.name, "Widget.healthpad");

  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "New").click();
  await page.evaluate(() => localStorage.clear());
  await editor(page, "Script").press("Enter");
  await expectText(page.getByRole("alert"), "");
  await expectVerdict(page, "Healthy", "precious");

  const other = await open(t);
  await drop(editor(other, "Resource"), file.name, file.bytes);
  await expectVerdict(other, "Healthy", "precious");
});

test("the page works where storage is blocked, and says so", async (t) => {
  const context = await profile(t);
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  const page = await visit(context);
  await write(page, "blocked");
  await expectText(page.getByRole("alert"), /not being saved/);
});

test("a workspace saved in version 1 of the format opens", async (t) => {
  const fragment = (await readFile("crates/document/tests/document/link_v1.txt", "utf8")).trim();
  const record = `{"version":1,"savedAt":1768478400000,"title":"Widget","preview":"return","fragment":"${fragment}"}`;
  const origins = [{ origin: new URL(site.url).origin, localStorage: [{ name: "healthpad.workspace.1", value: record }] }];
  await expectVerdict(await open(t, { storageState: { cookies: [], origins } }), "Healthy", "café");
});
