import assert from "node:assert/strict";
import { test } from "node:test";
import { button, eventually, expectText, expectVerdict, openNew, openTab, paste, textOf } from "./support/index.js";

const oven = (name, status) => `- {apiVersion: example.com/v1, kind: Oven, metadata: {name: ${name}}, status: {${status}}}\n`;
const list = (...items) => `apiVersion: v1\nkind: List\nitems:\n${items.join("")}`;
const HOT = 'return { status = obj.status.phase == "Hot" and "Healthy" or "Progressing" }';
const flux = (current) => `- apiVersion: example.com/v1\n  kind: Oven\n  current: ${current}\n`;

const pick = (page, name) => page.getByRole("combobox", { name: "System" }).selectOption(name);

test("compare lists a change to the second resource of a list, and opens that one", async (t) => {
  const page = await openNew(t, HOT, list(oven("a", "phase: Hot"), oven("b", "phase: Burnt")));
  await expectText(page.getByTestId("dump"), /1 of 2/);
  const panel = await openTab(page, "Compare");
  await button(panel, "Pin as before").click();
  await paste(page, "Script", `if obj.metadata.name == "b" then return { status = "Degraded" } end\n${HOT}`);
  await button(panel, "resource (example.com/Oven b)").first().click();
  await expectVerdict(page, "Degraded");
});

test("the timeline, what-if, the draft and another system follow the resource on show", async (t) => {
  const script = 'return { status = require("os").time() < obj.status.due and "Progressing" or "Degraded" }';
  const noon = Date.UTC(2026, 0, 15, 12) / 1000;
  const page = await openNew(t, script, list(oven("a", `due: ${noon + 60}`), oven("b", `due: ${noon + 600}, phase: Ready`)));
  await page.getByLabel("Clock (UTC)").fill("2026-01-15T12:00:05");
  await button(page, "example.com/Oven b").click();
  await expectText(page.getByTestId("timeline"), "Progressing until 12:10:00, then Degraded");

  await button(page, "Draft").click();
  await eventually(async () => assert.match(await textOf(page, "Script"), /phase/));
  await pick(page, "Flux");
  await paste(page, "Script", flux("status.phase == 'Ready'"));
  await expectVerdict(page, "Current");
  await expectText(page.getByTestId("dump"), "Resource 2 of 2");
  await button(await openTab(page, "Findings"), "Open as a resource").first().click();
  await eventually(async () => assert.match(await textOf(page, "Resource"), /^ {2}name: b$/m));
});

test("side by side marks the one resource of a list that differs", async (t) => {
  const page = await openNew(t, HOT, list(...["Cold", "Hot", "Warm", "Hot"].map((phase, at) => oven(`n${at}`, `phase: ${phase}`))));
  await pick(page, "Flux");
  await paste(page, "Script", flux("status.phase != 'Cold'"));
  const table = await openTab(page, "Side by side");
  await expectText(table, /disagree on 1 of 4 cases/);
  await expectText(table.locator(".differs"), /Oven n2\)\s+Progressing\s+Current\s+Disagree/);
});

test("two checks without a verdict do not agree", async (t) => {
  const page = await openNew(t, 'error("x")', oven("a", "phase: Hot").slice(2));
  await pick(page, "Flux");
  await paste(page, "Script", "current: [");
  const table = await openTab(page, "Side by side");
  await expectText(table.locator("caption"), "No check gives a verdict on 1 case.");
});
