import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import { button, editor, expectAccessible, expectText, expectVerdict, open, openExample, openTab, paste, saying } from "./support/index.js";

test("an action takes its parameter, and shows its diff and the health after it", async (t) => {
  const page = await open(t);
  const panel = await openTab(page, "Actions");
  await expectText(panel, /Tests\s+5 passed/);
  await button(panel, "scale").click();
  await expectText(panel, /replicas must be a whole number/);
  await panel.getByLabel("replicas").fill("5");
  await expectText(page.getByTestId("diff"), /- {3}replicas: 3\s+\+ {3}replicas: 5/);
  await expectText(page.getByTestId("health-after"), /Healthy\s+→\s+Progressing Not seen yet/);
  await expectAccessible(page);
  await button(panel, "Discovery").click();
  await button(panel, "scale").click();
  assert.equal(await panel.getByLabel("replicas").inputValue(), "5");

  await paste(page, "Action script", "obj.spec.replicas = actionParams.replicas return obj");
  await expectText(panel, /was a number and is now a string/);
  await expectText(panel, /2 of 5 failed/);
});

test("discovery decides what is offered, and its errors are marked", async (t) => {
  const page = await open(t);
  await openExample(page, "CloneSet", "paused");
  const panel = await openTab(page, "Actions");
  const scripts = panel.getByRole("list", { name: "Scripts" });
  await expectText(scripts, /pause\s+disabled\s+resume$/);
  await button(panel, "Discovery").click();
  await paste(page, "Action script", "return { pause = {}, stop = {} }");
  await expectText(scripts, /pause\s+stop\s+no script\s+resume\s+not offered/);
  await paste(page, "Action script", "return { pause = { disabled = obj.no.such } }");
  await expectText(panel, /attempt to index a non-table object/);
  await panel.locator(".cm-lintRange-error").waitFor();
});

test("a first action starts from a script that works", async (t) => {
  const page = await open(t);
  await openExample(page, "AdvancedCronJob", "idle");
  const panel = await openTab(page, "Actions");
  await expectText(panel, /none here yet.*not consulted/);
  await panel.getByLabel("Name of a new action").fill("poke");
  await page.keyboard.press("Enter");
  await expectText(editor(page, "Action script"), /return obj/);
  await expectText(page.getByTestId("diff"), /\+ .*example\.com\/requested/);
});

test("a parameter that discovery does not declare gets a field, and a word on declaring it", async (t) => {
  const page = await open(t);
  const panel = await openTab(page, "Actions");
  await button(panel, "scale").click();
  await paste(page, "Action script", 'obj.spec.owner = actionParams["owner"] or "nobody" return obj');
  await expectText(panel, /will not ask for owner until/);
  await expectText(page.getByTestId("diff"), /owner: nobody/);
  await panel.getByLabel("owner").fill("ops");
  await expectText(page.getByTestId("diff"), /owner: ops/);
});

const WIDGET = "apiVersion: shop.example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {size: 1}\n";
const CONFIG = `kind: ConfigMap
metadata: {name: argocd-cm}
data:
  resource.customizations.actions.shop.example.com_Widget: |
    discovery.lua: |
      return { grow = {} }
    definitions:
    - name: grow # ours
      action.lua: |
        obj.spec.size = 2
        return obj
`;

test("a copy of an action from argocd-cm is saved back into the file", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", WIDGET);
  await paste(page, "Script", CONFIG);
  const panel = await openTab(page, "Actions");
  await button(panel, "grow").click();
  await button(panel, "Edit a copy").click();
  await paste(page, "Action script", "obj.spec.size = 3\nreturn obj\n");
  await expectText(page.getByTestId("diff"), /size: 3/);
  await expectAccessible(page);
  await button(panel, "Save actions to file").click();
  await expectText(page.locator("body"), /Saved the actions of shop\.example\.com\/Widget/);
  await expectText(await openTab(page, "Configuration"), /size = 3/);

  await openTab(page, "Actions");
  await paste(page, "Action script", "obj.spec.size = 4\nreturn obj\n");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download file").click()]);
  assert.equal(await readFile(await download.path(), "utf8"), CONFIG.replace("= 2", "= 4"));

  await paste(page, "Script", saying("mine"));
  await expectVerdict(page, "Healthy", "mine");
  await paste(page, "Action script", "obj.spec.size = 5\nreturn obj\n");
  const [again] = await Promise.all([page.waitForEvent("download"), button(page, "Download file").click()]);
  assert.equal(await readFile(await again.path(), "utf8"), CONFIG.replace("= 2", "= 5"));
});

test("a key with a version disables every entry, and one click fixes it", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", WIDGET);
  await paste(page, "Script", `${CONFIG}  resource.customizations.health.shop.example.com_v1_Widget: ${saying("mended")}\n`);
  const warning = page.getByTestId("warning").locator(".warning:visible");
  await expectText(warning, /no version: end it in/);
  await button(warning, "Fix the key").click();
  await expectVerdict(page, "Healthy", "mended");
});
