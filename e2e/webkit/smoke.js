// `make test-webkit`: the little that must work in every browser.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { host } from "../support/host.js";
import { eventually } from "../support/page.js";
import { serve } from "../support/site.js";
import { launchWebKit } from "./driver.js";

const CONTROL = "\uE009";

const browser = await launchWebKit();
const site = await serve();
after(async () => {
  site.close();
  await browser.close();
});

const expectText = (id, pattern) =>
  eventually(async () => assert.match(await browser.run((id) => document.querySelector(`[data-testid=${id}]`).textContent, id), pattern));

const stroke = (value) => [{ type: "keyDown", value }, { type: "keyUp", value }];

async function selectScript() {
  await browser.click(".cm-line");
  await browser.press([{ type: "keyDown", value: CONTROL }, ...stroke("a"), { type: "keyUp", value: CONTROL }]);
}

/** In one step, as an input method does. */
async function insertScript(text) {
  await selectScript();
  await browser.run((text) => document.execCommand("insertText", false, text), text);
}

test("the example gets its verdict, and its cases pass", async () => {
  await browser.goto(site.url);
  await expectText("status", /^Healthy$/);
  await expectText("tally", /^5 pass$/);
});

test("a typed script's error has Argo CD's words", async () => {
  await selectScript();
  await browser.press([..."return obj.nothing.here"].flatMap(stroke));
  await expectText("message", /attempt to index a non-table object\(nil\) with key 'here'/);
});

test("a shared link opens, also as an embed in another site", async (t) => {
  await insertScript('return { status = "Missing", message = obj.kind }');
  await expectText("status", /^Missing$/);
  await browser.click("[popovertarget=share]");
  const link = await eventually(async () => (await browser.run(() => location.href)).match(/.*#v1\..*/)[0]);
  await insertScript("return 1");
  await expectText("status", /^(?!Missing)/);
  await browser.goto(link);
  await expectText("status", /^Missing$/);

  await browser.goto(await host(t, `<iframe src="${link.replace("#", "?embed#")}" width="600" height="400"></iframe>`));
  await browser.enterFrame();
  await expectText("message", /^Widget$/);
  await expectText("tally", /^5 fail$/);
  await insertScript('return { status = "Suspended" }');
  await expectText("status", /^Suspended$/);
});
