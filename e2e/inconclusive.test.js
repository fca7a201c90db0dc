import assert from "node:assert/strict";
import { test } from "node:test";
import { button, expectText, expectVerdict, open, openTab, paste } from "./support/index.js";

const OVEN = "apiVersion: bakery.example.com/v1\nkind: Oven\nspec: {celsius: 200}";
const WIDE = `for i = 1, 600 do local _ = obj.spec["f" .. i] end return { status = "Healthy" }`;

test("a search that was cut, or had no verdict to compare, is no all-clear", async (t) => {
  const page = await open(t);
  await button(page, "New").click();
  await paste(page, "Script", WIDE);
  await paste(page, "Resource", OVEN);
  await expectVerdict(page, "Healthy");
  const findings = await openTab(page, "Findings");
  await expectText(findings, /of this resource\. The search was cut/);
  assert.doesNotMatch(await findings.innerText(), /nothing wrong/);

  const compare = await openTab(page, "Compare");
  await button(compare, "Pin as before").click();
  await paste(page, "Script", `-- The same.\n${WIDE}`);
  await expectText(compare, /Inconclusive after \d+ inputs?\. The search was cut/);

  await paste(page, "Script", "error('a')");
  await button(compare, "Pin again").click();
  await paste(page, "Script", "error('b')");
  await expectText(compare, /Inconclusive after \d+ inputs\. Neither check gives a verdict/);
});
