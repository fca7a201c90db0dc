import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { expectCases, strip } from "./support/cases.js";
import { button, drop, editor, eventually, expectAccessible, expectText, expectVerdict, open, openTab, paste, textOf } from "./support/index.js";

const oven = "apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata:\n  name: big\nstatus:\n  heat: 90\n";
const values = `# Our Argo CD
configs:
  cm:
    url: https://argo.example.com   # keep
    resource.customizations.health.bakery.example.com_Mixer: |
      return { status = "Healthy", message = "mixing" }
    resource.customizations.health.bakery.example.com_Oven: |
      local hot = obj.status.heat > 200
      return { status = hot and "Healthy" or "Progressing", message = "from values" }
server:
  replicas: 2
`;
const deployment = (name, available) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}, generation: 1}
spec: {replicas: 2}
status:
  observedGeneration: 1
  replicas: 2
  updatedReplicas: 2
  availableReplicas: ${available}
`;

const bar = (page) => page.getByRole("region", { name: "Open configuration" });
const warning = (page) => page.getByTestId("warning").locator(".warning:visible");
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const expectScript = (page, pattern) => eventually(async () => assert.match(await textOf(page, "Script"), pattern));

async function openWith(t, resource, config) {
  const page = await open(t);
  await paste(page, "Resource", resource);
  await paste(page, "Script", config);
  return page;
}

async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download file").click()]);
  return [download.suggestedFilename(), await readFile(await download.path(), "utf8")];
}

test("Helm values open at the resource's check, and an edit is saved into its block alone", async (t) => {
  const page = await openWith(t, oven, values);
  await expectVerdict(page, "Progressing", "from values");
  await expectScript(page, /^local hot/);
  assert.deepEqual(await bar(page).getByRole("option").allTextContents(), ["bakery.example.com/Mixer", "bakery.example.com/Oven"]);

  await paste(page, "Script", 'return { status = "Degraded", message = ("cold"):upper() }\n');
  await button(page, "Save to file").click();
  await expectVerdict(page, "Degraded", "COLD");
  await expectAccessible(page);
  const expected = values.replace(
    /( {4}.*_Oven: \|\n)(.*\n){2}/,
    '    resource.customizations.useOpenLibs.bakery.example.com_Oven: "true"\n$1      return { status = "Degraded", message = ("cold"):upper() }\n',
  );
  assert.deepEqual(await downloaded(page), ["values.yaml", expected]);
});

test("choosing another check keeps the edits to the first, whose verdict then comes from the file", async (t) => {
  const page = await openWith(t, oven, values);
  await expectScript(page, /^local hot/);
  await paste(page, "Script", "local x = 1\nreturn obj.spec.size\n");
  await bar(page).getByRole("combobox").selectOption("bakery.example.com/Mixer");
  await eventually(async () => assert.match(await textOf(page, "Script"), /mixing/));
  await expectVerdict(page, "Unknown", /attempt to index/);
  await button(page, "values.yaml:9").click();
  await eventually(async () => assert.equal(await page.evaluate(() => String(getSelection())), "return obj.spec.size"));
});

test("a dropped file keeps its name and its line ends", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", oven);
  const crlf = "\ufeff" + values.replaceAll("\n", "\r\n");
  await page.locator("footer").evaluate((footer, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "prod.yaml"));
    footer.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, crlf);
  await expectScript(page, /^local hot/);
  await paste(page, "Script", (await textOf(page, "Script")).replace("200", "50"));
  await expectVerdict(page, "Healthy");
  assert.deepEqual(await downloaded(page), ["prod.yaml", crlf.replace("200", "50")]);
});

test("a pasted file keeps its line ends", async (t) => {
  const crlf = values.replaceAll("\n", "\r\n");
  const page = await openWith(t, oven, crlf);
  await expectScript(page, /^local hot/);
  await paste(page, "Script", (await textOf(page, "Script")).replace("200", "50"));
  await button(page, "Save to file").click();
  await expectText(page.getByRole("alert"), /Saved/);
  assert.deepEqual(await downloaded(page), ["values.yaml", crlf.replace("200", "50")]);
});

test("a second configuration takes nothing from the first, which is kept with its edits", async (t) => {
  const page = await openWith(t, oven, values);
  await expectScript(page, /^local hot/);
  await bar(page).getByRole("combobox").selectOption("bakery.example.com/Mixer");
  await expectScript(page, /mixing/);
  await paste(page, "Script", 'return { status = "Healthy", message = "kneading" }\n');
  await button(page, "Save to file").click();
  await expectText(page.getByRole("alert"), /Saved/);

  const [second, corrected] = ["second", "corrected"].map((word) => values.replace("from values", word));
  await drop(page.locator("footer"), "prod.yaml", second);
  await expectText(page.getByRole("alert"), /kept under Workspaces/);
  await expectScript(page, /second/);
  assert.deepEqual(await downloaded(page), ["prod.yaml", second]);
  await paste(page, "Script", corrected);
  await expectScript(page, /^local hot[^]*corrected/);
  assert.deepEqual(await downloaded(page), ["values.yaml", corrected]);

  await button(page, "Workspaces").click();
  await button(page, /kneading/).click();
  await expectScript(page, /kneading/);
  assert.deepEqual(await downloaded(page), ["values.yaml", values.replace("mixing", "kneading")]);
});

test("the user's own script stays chosen after a cancel, and enters the file only when it is saved", async (t) => {
  const page = await openWith(t, oven, 'return { status = "Suspended" }\n');
  await drop(page.locator("footer"), "values.yaml", values);
  await expectText(bar(page), /2 in the file/);
  page.once("dialog", (dialog) => dialog.dismiss());
  await bar(page).getByRole("combobox").selectOption("bakery.example.com/Mixer");
  await expectText(bar(page).locator("option:checked"), /your script/i);
  assert.deepEqual(await downloaded(page), ["values.yaml", values]);
  await expectText(page.getByRole("alert"), /not in it until you choose Save to file/);

  await button(page, "Save to file").click();
  await button(page, "Undo save").click();
  await expectText(bar(page).locator("option:checked"), /your script/i);
  assert.deepEqual(await downloaded(page), ["values.yaml", values]);
});

test("a configuration pasted over the resource leaves the resource alone", async (t) => {
  const page = await open(t);
  await paste(page, "Resource", oven);
  await paste(page, "Resource", values);
  await expectVerdict(page, "Progressing", "from values");
  assert.equal(await textOf(page, "Resource"), oven);
});

test("a near-miss key is the top warning, and one click fixes it", async (t) => {
  const page = await openWith(t, oven, values.replace("_Oven", "_ovens"));
  await expectVerdict(page, "No check found", /bundled checks were not consulted/);
  await expectText(warning(page), /the kind is in the plural.*bakery\.example\.com_Oven/s);
  await expectText(await openTab(page, "Lookup"), /Near misses\s+values\.yaml:7/);
  await expectAccessible(page);
  await button(warning(page), "Fix the key").click();
  await expectVerdict(page, "Progressing", "from values");
  assert.deepEqual(await downloaded(page), ["values.yaml", values]);
});

test("the key that disables every entry is named with its line", async (t) => {
  const page = await openWith(t, oven, values.replace("com_Mixer", "com_v1_Mixer"));
  await expectText(warning(page), /loads no entry at all.*values\.yaml:5/s);
  await expectText(await openTab(page, "Configuration"), /Error values\.yaml:5/);
  await expectAccessible(page);
});

test("without a script, a built-in check judges and shows its fields", async (t) => {
  const page = await openWith(t, deployment("web", 1), "");
  await expectVerdict(page, "Progressing", "Waiting for rollout to finish: 1 of 2 updated replicas are available...");
  await expectText(page.getByRole("region", { name: "Verdict" }), /built-in check/);
  await expectText(page.getByRole("list", { name: "Fields that decided" }), /status\.availableReplicas\s+1\s+status\.updatedReplicas\s+2/);
  await expectAccessible(page);
});

test("a mixed dump is a table, worst first, with the script for its own kind only", async (t) => {
  const hook = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: seed\n  annotations: {helm.sh/hook: pre-install}\nstatus:\n  conditions: [{type: Failed}]\n";
  const documents = [deployment("web", 2), "kind: Pod\nspec: [\n", deployment("api", 1), oven, hook, "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\n"];
  const dump = "```console\n$ kubectl get all -o yaml\n" + documents.join("---\n") + "```\n";
  const page = await openWith(t, dump, 'return { status = "Suspended", message = "off" }');
  const panel = page.getByRole("region", { name: "Resources" });
  const column = (index) => panel.locator(`tbody tr > :nth-child(${index})`).allInnerTexts();
  await eventually(async () => assert.deepEqual(await column(2), ["Unreadable", "Degraded", "Progressing", "Suspended", "Healthy", "No check found"]));
  assert.deepEqual(await column(4), ["", "built in", "built in", "health.lua", "built in", ""]);
  assert.equal((await column(3))[0], "Line 14");
  await expectText(page.getByTestId("roll-up"), /Application Progressing Decided by apps\/Deployment api\. Left out: a hook \(1\)/);
  await expectVerdict(page, "Progressing");
  await button(panel, "bakery.example.com/Oven big").click();
  await expectVerdict(page, "Suspended", "off");
  await expectAccessible(page);
  await page.getByLabel("The script checks").selectOption("none of these");
  await expectVerdict(page, "No check found");
});

test("Export copies the script under the resource's key", async (t) => {
  const page = await openWith(t, oven, 'return { status = "Healthy", message = string.rep("a", 2) }\n');
  await button(page, "Export").click();
  await button(page, "Copy as Helm values").click();
  const expected = `configs:
  cm:
    resource.customizations.useOpenLibs.bakery.example.com_Oven: "true"
    resource.customizations.health.bakery.example.com_Oven: |
      return { status = "Healthy", message = string.rep("a", 2) }
`;
  await eventually(async () => assert.equal(await clipboard(page), expected));
});

for (const [name, resource, script, status, reason] of [
  ["no script", deployment("web", 1), "", "Progressing", /needs a script of your own/],
  ["a near-miss key", oven, values.replace("_Oven", "_ovens"), "No check found", /not this resource's check/],
  ["a dump", `${deployment("web", 2)}---\n${oven}`, 'return { status = "Degraded" }', "Degraded", /Make cases/],
]) {
  test(`with ${name}, the case shows no result of its own and cannot be recorded`, async (t) => {
    const page = await openWith(t, resource, script);
    await expectVerdict(page, status);
    await expectText(strip(page), reason);
    await expectCases(page, "resource: Not tested, not recorded");
    assert.equal(await button(page, "Record").count(), 0);
  });
}

test("in a dump the script goes to the kind whose fields it reads, and the verdict tells of the rest", async (t) => {
  const items = [
    { apiVersion: "v1", kind: "Service", metadata: { name: "web" } },
    { apiVersion: "cert-manager.io/v1", kind: "Certificate", metadata: { name: "tls" }, status: { conditions: [] } },
    { apiVersion: "db.example.com/v1", kind: "Database", metadata: { name: "orders" }, status: { phase: "Failed" } },
  ];
  const script = 'return { status = obj.status.phase == "Failed" and "Degraded" or "Healthy" }';
  const page = await openWith(t, JSON.stringify({ apiVersion: "v1", kind: "List", items }), script);
  const summary = page.getByTestId("dump");
  await expectText(summary, /Resource 3 of 3\s+Application\s+Degraded/);
  await expectVerdict(page, "Degraded");
  assert.equal(await summary.getByRole("combobox").inputValue(), "db.example.com/Database");
  await openTab(page, "Lookup");
  await button(summary, "Resource 3 of 3").click();
  await button(page, "Service web").click();
  await expectVerdict(page, "Healthy");
  await expectText(summary, /1 of 3/);
  await summary.getByRole("combobox").selectOption("cert-manager.io/Certificate");
  await expectText(summary, /Application\s+Healthy/);
});

test("a check on show that did not run says so, has no marks, and leads to the one that did", async (t) => {
  const page = await openWith(t, oven, values);
  await expectScript(page, /^local hot/);
  await openTab(page, "Trace");
  const marks = page.getByRole("textbox", { name: "Script", exact: true }).locator(".decided, .ran, .not-run");
  await marks.first().waitFor();
  await bar(page).getByRole("combobox").selectOption("bakery.example.com/Mixer");
  await expectText(page.getByTestId("other-check"), /did not run.*bakery\.example\.com\/Oven/);
  await eventually(async () => assert.equal(await marks.count(), 0));
  await button(page, "Show that check").click();
  await page.getByTestId("other-check").waitFor({ state: "detached" });
  assert.match(await textOf(page, "Script"), /^local hot/);
});

test("undo brings back the script that a configuration was pasted over", async (t) => {
  const script = 'return { status = "Suspended" }';
  const page = await openWith(t, oven, script);
  await expectVerdict(page, "Suspended");
  await paste(page, "Script", values);
  await expectScript(page, /^local hot/);
  await editor(page, "Script").press("ControlOrMeta+z");
  await eventually(async () => assert.equal(await textOf(page, "Script"), script));
});

test("a byte-order mark within a configuration breaks its script", async (t) => {
  const page = await openWith(t, oven, values.replace("local hot", "\ufefflocal hot"));
  await eventually(async () => assert.match(await textOf(page, "Script"), /local hot/));
  await expectVerdict(page, "Unknown", /byte-order mark/);
});

test("a resource with its prompt says why it cannot be recorded", async (t) => {
  const page = await openWith(t, `$ kubectl get oven big -o yaml\n${oven}`, 'return { status = "Healthy" }');
  await expectVerdict(page, "Healthy");
  await expectText(strip(page), /remove the prompt/);
});
