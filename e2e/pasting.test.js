import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { expectCases, showCase } from "./support/cases.js";
import {
  button, downloaded, drop, dropAll, editor, eventually, expectText, expectVerdict, open, openExample, paste, profile, saying, textOf, visit,
} from "./support/index.js";

const CRD = await readFile("crates/check/tests/check/oven_crd.yaml", "utf8");
const SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";
const oven = (name) => `apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: {name: ${name}}\n`;
const expectResource = (page, text) => eventually(async () => assert.equal(await textOf(page, "Resource"), text));

test("the example's script does not judge a pasted resource", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", `${SERVICE}---\n${oven("big")}`);
  await expectText(page.getByTestId("roll-up"), /Application Healthy/);
  await expectText(page.getByRole("region", { name: "Verdict" }), /built-in check/);
  await button(page, "bakery.example.com/Oven big").click();
  await expectVerdict(page, "No check found");
});

test("nothing of the example is left after any paste, or in a link asked for before a worker has answered", async (t) => {
  const context = await profile(t);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route(/analysis-.*wasm/, (route) => released.then(() => route.continue()));
  const page = await visit(context);
  await paste(page, "Resource", SERVICE);
  await button(page, "Share").click();
  // The link waits for that worker's scan for secrets.
  release();
  await page.waitForURL(/#v1\./);
  const link = page.url();
  await page.keyboard.press("Escape");
  await expectCases(page, "resource: Not tested, not recorded");
  assert.equal(page.url(), link);
  await expectCases(await open(t, { url: link }), "resource: Not tested, not recorded");

  for (const text of [CRD, "status:\n  phase: Ready\n", "apiVersion: shop.example.org/v1\nkind: Widget\n"]) {
    await openExample(page, "Widget", "ready");
    await expectText(page.getByTestId("tally"), "5 pass");
    await paste(page, "Resource", text);
    await expectCases(page, "resource: Not tested, not recorded");
  }
});

test("a chosen example's script stays for a resource of its type, and says whose it is", async (t) => {
  const page = await open(t);
  await openExample(page, "CloneSet", "paused");
  await expectVerdict(page, "Suspended");
  await paste(page, "Resource", "apiVersion: apps.kruise.io/v1alpha1\nkind: CloneSet\nmetadata: {name: mine}\n");
  await expectCases(page, "resource: Progressing, not recorded");
  await button(page, "Clear the script").click();
  await expectVerdict(page, "No check found");
});

test("an example's case opens at its own clock", async (t) => {
  const page = await open(t);
  await button(page, "Examples").click();
  await button(page.getByRole("group", { name: "Pod", exact: true }), "unschedulable").click();
  await eventually(async () => assert.equal(await page.getByLabel("Clock (UTC)").inputValue(), "2026-01-15T12:01"));
});

test("dropped files each open, or say why not", async (t) => {
  const page = await open(t);
  await dropAll(editor(page, "Resource"), { "a.yaml": oven("a"), "b.yaml": oven("b"), "mine.lua": saying("mine"), "c.png": [0xff] });
  await expectCases(page, "a: Healthy, not recorded", "b: Healthy, not recorded");
  await expectText(page.getByRole("alert"), /c\.png was not opened: it is not UTF-8/);
  await drop(page.locator("footer"), "d.yaml", oven("d"));
  await expectText(page.getByRole("alert"), /d\.yaml was not opened: drop .* on its own pane/);

  await button(page, "Workspaces").click();
  const { name, bytes } = await downloaded(page, button(page, "Download"));
  const other = await open(t);
  await drop(other.locator("footer"), name, bytes);
  await expectVerdict(other, "Healthy", "mine");
});

test("an editor's undo outlasts a visit to another case, and a CRD gives back the last readable resource", async (t) => {
  const page = await open(t);
  await dropAll(page.locator("footer"), { "a.yaml": oven("a"), "b.yaml": oven("b") });
  await expectResource(page, oven("a"));
  await paste(page, "Resource", SERVICE);
  await showCase(page, "b");
  await showCase(page, "a");
  await editor(page, "Resource").press("ControlOrMeta+z");
  await expectResource(page, oven("a"));

  await paste(page, "Resource", "not: [yaml");
  await paste(page, "Resource", CRD);
  await expectResource(page, oven("a"));
  await button(page, "Remove the CRD").click();
  await button(page, "Undo change").click();
  await expectText(page.getByTestId("crd"), /in use/);
});
