// What a user does on the page, and what they see.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";

export const PATIENCE_MS = 30_000;

export const editor = (page, label) => page.getByRole("textbox", { name: label, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });

/** Replaces all the text of the editor with this label. */
export async function paste(page, label, text) {
  await editor(page, label).press("ControlOrMeta+a");
  await editor(page, label).evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    // Firefox ignores the constructor's own clipboardData.
    const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true });
    element.dispatchEvent(Object.defineProperty(event, "clipboardData", { value: clipboardData }));
  }, text);
  if (text === "") await editor(page, label).press("Backspace");
}

/** The lines that an editor has drawn, which for a short text is all of them. */
export async function textOf(page, label) {
  return (await editor(page, label).locator(".cm-line").allTextContents()).join("\n");
}

/** Repeats a check until it passes. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(30);
    }
  }
}

/** Waits until an element's visible text equals a string, or matches a pattern. */
export function expectText(locator, expected) {
  const compare = expected instanceof RegExp ? assert.match : assert.equal;
  return eventually(async () => compare(await locator.innerText(), expected));
}

export async function expectVerdict(page, status, message) {
  await expectText(page.getByTestId("status"), status);
  if (message !== undefined) await expectText(page.getByTestId("message"), message);
}

/** Waits until the line that decided has this text, and can be seen without scrolling. */
export function expectInView(page, label, text) {
  return eventually(async () => {
    const line = editor(page, label).locator(".decided", { hasText: text });
    assert.equal(await line.count(), 1);
    const inner = await line.boundingBox();
    const outer = await page.locator(".cm-scroller", { has: editor(page, label) }).boundingBox();
    assert.ok(inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height, `${text} is out of view`);
  });
}

/** Opens a details tab, and returns its panel. */
export async function openTab(page, name) {
  const tab = page.getByRole("group", { name: "Details" }).getByRole("button", { name });
  // A tab may open by itself just before the click, which then closes it.
  await eventually(async () => {
    if ((await tab.getAttribute("aria-expanded")) === "false") await tab.click();
    assert.equal(await tab.getAttribute("aria-expanded"), "true");
  });
  return page.getByRole("region", { name, exact: true });
}

export async function openExample(page, kind, state) {
  await button(page, "Examples").click();
  await button(page.getByRole("group", { name: kind, exact: true }), state).click();
}

/** A script whose verdict is Healthy, with this message. */
export const saying = (message) => `return { status = "Healthy", message = "${message}" }`;

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Drops a file, of text or bytes, on an element. */
export const drop = (locator, name, content) => dropAll(locator, { [name]: content });

/** The same for several files, by their names. */
export async function dropAll(locator, files) {
  const dataTransfer = await locator.page().evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
  );
  await locator.dispatchEvent("drop", { dataTransfer });
}

/** Clicks an element, and returns the file that this downloads. */
export async function downloaded(page, locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Waits for what the page fetches just after its first verdict. */
export const whole = (page) => page.locator("[data-later]").first().waitFor({ state: "detached" });
