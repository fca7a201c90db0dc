import assert from "node:assert/strict";
import { test } from "node:test";
import { expectAccessible, expectText, expectVerdict, open, paste } from "./support/index.js";

const SCRIPT = `for _, condition in ipairs(obj.status.conditions) do
  if condition.type == "Ready" and condition.status == "True" then return { status = "Healthy" } end
end
return { status = "Progressing", message = "Warming up" }`;

const oven = (status) => `apiVersion: example.com/v1
kind: Oven
metadata: { name: big }
status: { conditions: [{ type: Ready, status: "${status}" }] }`;

test("a verdict that is not Healthy says what it waits for, and nothing moves for it", async (t) => {
  const page = await open(t);
  const once = page.getByTestId("once");
  const pane = () => page.getByRole("region", { name: "Verdict" }).boundingBox();
  await paste(page, "Script", SCRIPT);
  await paste(page, "Resource", oven("True"));
  await expectVerdict(page, "Healthy");
  await once.waitFor({ state: "detached" });
  const before = await pane();

  await paste(page, "Resource", oven("False"));
  await expectText(once, "Healthy once the Ready condition is True.");
  assert.equal((await pane()).y, before.y);
  await expectAccessible(page);

  await paste(page, "Script", 'return { status = "Degraded" }');
  await expectVerdict(page, "Degraded");
  await once.waitFor({ state: "detached" });
});

test("a built-in check says it too", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", "{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data }, status: { phase: Pending } }");
  await paste(page, "Script", "");
  await expectText(page.getByTestId("once"), "Healthy once status.phase is Bound.");
});
