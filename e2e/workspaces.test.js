import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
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

test("full storage is said, and the download that it offers opens again", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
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
