import assert from "node:assert/strict";
import { test } from "node:test";
import { button, clipboard, eventually, expectAccessible, expectText, expectVerdict, open, paste } from "./support/index.js";

const TYPE = "apiVersion: argoproj.io/v1alpha1\nkind: Application\n";
const WAITING = `metadata: {name: shop, namespace: argocd}
spec: {project: default, destination: {name: eu-1, namespace: shop}}
status:
  health: {status: Progressing}
  operationState: {phase: Running, message: waiting for healthy state of example.com/Queue/jobs}
  resources:
  - {group: example.com, kind: Queue, namespace: shop, name: jobs, health: {status: Progressing, message: <b>no</b> brokers}}
`;
const child = (name, wave, health) => `${TYPE}metadata:
  name: ${name}
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "${wave}"}
status: {health: {status: ${health}}, sync: {status: Synced}}
`;

test("a pasted Application says what holds it up, with a command to copy", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", TYPE + WAITING);
  await expectText(page.getByTestId("held-up"), /The sync waits for the health of Queue jobs\./);
  const holder = page.getByTestId("brief").locator(".holder");
  await expectText(holder, /Progressing\s+example\.com\/Queue shop\/jobs.*<b>no<\/b> brokers/s);
  await button(holder, "Copy").click();
  await eventually(async () => assert.equal(await clipboard(page), "kubectl get queue.example.com/jobs -n shop -o yaml"));
  await expectAccessible(page);
});

test("it shows beside a script's verdict, also as `argocd app get` prints it", async (t) => {
  const page = await open(t);
  await button(page, "New").click();
  await paste(page, "Script", 'return { status = "Suspended" }');
  await paste(page, "Resource", WAITING);
  await expectVerdict(page, "Suspended");
  await expectText(page.getByTestId("held-up"), /Queue jobs/);
});

test("one click has a child Application hold its wave, and the table fits", async (t) => {
  const page = await open(t, { viewport: { width: 1300, height: 800 } });
  const name = "database-of-the-shop-in-the-northern-region-with-a-long-name";
  await paste(page, "Resource", `${child(name, 1, "Progressing")}---\n${child("web", 2, "Healthy")}`);
  const waves = page.getByTestId("brief").first();
  await expectText(waves, /does not hold its wave/);
  await button(waves, "Try our check for child Applications").click();
  await expectText(waves, /A sync would wait at wave 1, for Application database/);
  const panel = page.getByRole("region", { name: "Resources" });
  await expectText(panel.locator("tbody tr").first(), /^1\s*Progressing/);
  assert.ok(await panel.evaluate((element) => element.scrollWidth <= element.clientWidth));
  await expectAccessible(page);
});
