import assert from "node:assert/strict";
import { test } from "node:test";
import { chip } from "./support/cases.js";
import { button, expectAccessible, expectText, expectVerdict, open, openTab, paste, textOf } from "./support/index.js";

const SCRIPT = `local status = obj.status or {}
for _, c in ipairs(status.conditions or {}) do
  if c.type == "Ready" and c.status == "True" then return { status = "Healthy", message = c.message } end
end
if (status.restarts or 0) > 5 then return { status = "Degraded" } end
return { status = "Progressing" }`;

async function alone(t, script) {
  const page = await open(t);
  await button(page, "New").click();
  await paste(page, "Script", script);
  return page;
}

test("a script alone gets full coverage in one click, which can be undone", async (t) => {
  const page = await alone(t, SCRIPT);
  await button(page, "Generate cases").click();
  await page.getByText(/record what the check does now/).waitFor();
  await expectText(page.getByTestId("tally"), "3 pass");
  await expectText(await openTab(page, "Coverage"), /4 of 4[^]*run every line/);
  await expectAccessible(page);
  await chip(page, "healthy-ready-true").click();
  await expectVerdict(page, "Healthy");
  assert.equal(await button(page, "Generate cases").count(), 0);

  await button(page, "Undo new cases").click();
  await button(page, "Generate cases").waitFor();
  assert.equal(await textOf(page, "Script"), SCRIPT);
});

test("compare needs no resource, and names a changed line that it never ran", async (t) => {
  const page = await alone(t, SCRIPT);
  const panel = await openTab(page, "Compare");
  await button(panel, "Pin as before").click();
  await paste(page, "Script", `if false then return {} end\n${SCRIPT}`);
  await expectText(panel, /Inconclusive after \d+ inputs\. Changed, but never reached: line 1\./);

  await paste(page, "Script", SCRIPT.replace("> 5", ">= 5"));
  await expectText(panel, /status\.restarts is 5.*\s+Progressing\s+Degraded/);
  await expectAccessible(page);
  await button(panel, "Generated").click();
  await expectVerdict(page, "Degraded");
});

test("a search that explodes shows its progress, and gives way to the next edit", async (t) => {
  const flags = Array.from({ length: 60 }, (_, at) => `if spec.f${at} then n = n + 1 end`).join("\n");
  const exploding = `local spec, n = obj.spec or {}, 0\n${flags}\nreturn { status = "Healthy" }`;
  const page = await alone(t, exploding);
  const panel = await openTab(page, "Compare");
  await button(panel, "Pin as before").click();
  await paste(page, "Script", `-- The same.\n${exploding}`);
  await panel.locator("progress[value]").waitFor();
  await paste(page, "Script", "if then");
  await expectText(panel, /if then/);
});

test("side by side finds a mistake in a port that no case shows", async (t) => {
  const page = await alone(t, 'return { status = ((obj.status or {}).count or 0) >= 3 and "Healthy" or "Progressing" }');
  await paste(page, "Resource", "apiVersion: a.io/v1\nkind: A\nstatus: {count: 7}");
  await page.getByRole("combobox", { name: "System" }).selectOption("Flux");
  await paste(page, "Script", "- apiVersion: a.io/v1\n  kind: A\n  current: has(status.count) && status.count > 3");
  await expectText(await openTab(page, "Side by side"), /agree on 1 case[^]*status\.count is 3.*\s+Healthy\s+InProgress/);
  await expectAccessible(page);
});
