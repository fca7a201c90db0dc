import assert from "node:assert/strict";
import { test } from "node:test";
import { button, clipboard, editor, eventually, expectAccessible, expectText, expectVerdict, open, openTab, paste, saying, textOf } from "./support/index.js";

const SCRIPT = `if obj.spec.paused == true then return { status = "Suspended" } end
for _, c in ipairs((obj.status or {}).conditions or {}) do
  if c.type == "Ready" and c.status == "True" then
    return { status = "Healthy", message = "Up: " .. c.message }
  elseif c.type == "Ready" and c.status == "True" then
    return { status = "Degraded" }
  end
end
return { status = "Progressing" }`;

async function withScript(t, script) {
  const page = await open(t);
  await paste(page, "Resource", "");
  await paste(page, "Script", script);
  return page;
}

test("a script alone has its table, whose rows light their lines and open an example", async (t) => {
  const page = await withScript(t, SCRIPT);
  const panel = page.getByRole("region", { name: "Outcomes" });
  const rows = panel.getByRole("row");
  await expectText(rows.nth(0), /spec\.paused is true\s+Suspended\s+Line 1/);
  await expectText(rows.nth(1), /the Ready condition is True\s+Healthy\s+Line 4/);
  await expectText(rows.nth(2), /otherwise\s+Progressing\s+Line 9/);
  await expectText(rows.nth(3), /message is not set.*concat.*Error\s+Line 4/s);
  await expectText(panel, /Dead code: no resource can reach line 6\./);

  await rows.nth(1).hover();
  await expectText(page.locator(".cm-line.lit"), /return \{ status = "Healthy"/);
  await button(rows.nth(1), "Example").click();
  await expectVerdict(page, "Healthy");
  await expectText(panel.locator("[aria-current]"), /the Ready condition is True/);
  await expectAccessible(page);

  await button(rows.nth(0), "Example").click();
  await expectVerdict(page, "Suspended");
  await expectText(panel.locator("[aria-current]"), /spec\.paused is true/);
  await button(panel, "Copy as Markdown").click();
  await eventually(async () => assert.match(await clipboard(page), /^\| 2 \| the Ready condition is True \| Healthy \| 4 \|$/m));
});

test("a script alone becomes a Flux check, which gives the same verdicts", async (t) => {
  const page = await withScript(t, SCRIPT);
  const panel = await openTab(page, "Translate");
  const text = page.getByTestId("translation");
  await expectText(text, /^healthCheckExprs:.*current: >-\s+spec\.\?paused.orValue\(false\) != true\s+&& .*'Ready'/ms);
  await expectText(panel, /Flux cannot say Suspended.*observedGeneration.*without spec or status.*script fails, on line 4/s);
  await expectAccessible(page);
  await button(panel, "Eno").click();
  await expectText(text, /^eno\.azure\.io\/readiness:/);
  await button(panel, "OCM").click();
  await expectText(text, /conditionRules:/);

  await button((await openTab(page, "Outcomes")).getByRole("row", { name: /Healthy/ }), "Example").click();
  await expectVerdict(page, "Healthy");
  await button(await openTab(page, "Translate"), "Open as flux.yaml").click();
  await expectVerdict(page, "Current");
  assert.match(await textOf(page, "Script"), /^healthCheckExprs:/m);
  await expectText((await openTab(page, "Outcomes")).locator("[aria-current]"), /Current/);
});

test("what cannot be read as a table gets the outcomes that were found, and no translation", async (t) => {
  const page = await withScript(t, saying("fine"));
  const panel = await openTab(page, "Translate");
  await page.getByTestId("translation").waitFor();
  await paste(page, "Script", `local n = 0
while n < 1 do n = n + 1 end
if (obj.status or {}).phase == "<b>Up</b>" then return { status = "Healthy" } end
return { status = "Progressing" }`);
  await expectText(panel.getByRole("status"), /^Not translated: only for loops.* Line 2$/);
  assert.equal(await page.getByTestId("translation").count(), 0);
  await expectText(await openTab(page, "Outcomes"), /No table can be made: on line 2.*status\.phase is .*<b>Up<\/b>.*Healthy/s);
});

test("a search that takes long stops at the next key", async (t) => {
  const page = await withScript(t, "while true do end");
  const panel = await openTab(page, "Outcomes");
  await expectText(panel, /Searching…/);
  await paste(page, "Script", saying("done"));
  await editor(page, "Script").press("Space");
  await expectText(panel.getByRole("row"), /always\s+Healthy/);
});
