import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { deflateSync } from "node:zlib";
import { catalogText } from "./support/github.js";
import { siteWith } from "./support/hosted.js";
import {
  button, drop, editor, eventually, expectAccessible, expectInView, expectText, expectVerdict, open, openExample, openTab, paste, profile, saying, site, textOf, visit,
} from "./support/index.js";
import { AS_BUILT, serve } from "./support/site.js";

const ROLLOUT = `apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: { name: shop, generation: 2 }
spec:
  paused: true
  replicas: 2
  strategy: { canary: {} }
status: { observedGeneration: "2", phase: Paused, message: manually paused }
`;
const KETTLE = "apiVersion: kitchen.example.com/v1\nkind: Kettle\n";
const CLAIM = "apiVersion: v1\nkind: PersistentVolumeClaim\nstatus: { phase: Lost }\n";

const pausing = (word) => `unused = obj.spec.colour
if obj.spec.paused then
  return { status = "Suspended", message = string.upper("${word}") }
end
return { status = "Healthy" }`;
const RELEASES = {
  "v3.4.3": {
    "argoproj.io/Rollout/health.lua": pausing("new"),
    "argoproj.io/Rollout/testdata/paused.yaml": ROLLOUT.replace("shop", "fixture"),
    "kitchen.example.com/Kettle/health.lua": saying("boiling"),
  },
  "v3.1.9": { "argoproj.io/Rollout/health.lua": pausing("old") },
};

const picker = (page) => page.getByRole("combobox", { name: "Release" });
const note = (page) => page.getByTestId("script-note");
const expectRelease = (page, label) => eventually(async () => assert.equal(await picker(page).evaluate((it) => it.selectedOptions[0]?.text), label));
const expectScript = (page, text) => eventually(async () => assert.equal(await textOf(page, "Script"), text));

async function withRollout(t) {
  const page = await open(t, { url: (await siteWith(t, RELEASES)).url });
  await paste(page, "Resource", ROLLOUT);
  await expectVerdict(page, "Suspended", "NEW");
  return page;
}

function fragment(settings, resource) {
  const header = JSON.stringify({ settings, files: [["testdata/a.yaml", resource.length]] });
  const data = deflateSync(`${header}\n${resource}`).toString("base64url");
  return `#v1.${data.length}.${data}`;
}

async function share(page) {
  await button(page, "Share").click();
  await page.waitForURL(/#v1\./);
  await page.keyboard.press("Escape");
  return new URL(page.url()).hash;
}

test("a long bundled script opens on the line that decided", async (t) => {
  const script = `${"-- A remark.\n".repeat(150)}${saying("boiling")}`;
  const page = await open(t, { url: (await siteWith(t, { "v3.4.3": { "kitchen.example.com/Kettle/health.lua": script } })).url });
  await button(page, "New").click();
  await paste(page, "Resource", KETTLE);
  await expectVerdict(page, "Healthy", "boiling");
  await expectInView(page, "Script", "boiling");
});

test("each pasted kind gets its own check, of the chosen release", async (t) => {
  const page = await withRollout(t);
  await expectScript(page, pausing("new"));
  await expectText(note(page), /^Argo CD 3\.4\.3's check for argoproj\.io\/Rollout\. /);
  await expectText(editor(page, "Script").locator(".decided"), /"Suspended"/);
  await expectText(await openTab(page, "Trace"), /obj\.spec\.paused/);
  await expectText(editor(page, "Script").locator(".not-run").last(), /"Healthy"/);
  await expectText(page.getByRole("region", { name: "Cases" }), /a script of your own/);
  assert.equal(await page.getByTestId("warning").innerText(), "");
  await expectAccessible(page);

  await picker(page).selectOption("3.1.9");
  await expectVerdict(page, "Suspended", "OLD");
  await expectScript(page, pausing("old"));
  await picker(page).selectOption("3.2, rules only");
  await expectVerdict(page, "No check found", /not consulted/);
  await expectScript(page, "Paste a health.lua, or drop the file here.");
  await button(note(page), "Load them").click();
  assert.equal(await page.getByLabel("Argo CD version").getAttribute("placeholder"), "3.2");
  await page.keyboard.press("Escape");

  await picker(page).selectOption("3.4.3");
  await paste(page, "Resource", KETTLE);
  await expectVerdict(page, "Healthy", "boiling");
  await expectScript(page, saying("boiling"));
  await paste(page, "Resource", CLAIM);
  await expectVerdict(page, "Degraded");
  await expectText(note(page), /3\.4\.3 checks PersistentVolumeClaim in Go/);
});

for (const late of ["index.json", "*.scripts.json"]) {
  test(`a paste before ${late} has arrived shows no other verdict meanwhile`, async (t) => {
    const [context, { url }] = [await profile(t), await siteWith(t, RELEASES)];
    let arrive;
    const arrival = new Promise((resolve) => (arrive = resolve));
    await context.route(`**/catalogs/${late}`, (route) => arrival.then(() => route.continue()));
    const page = await visit(context, url);
    await page.getByTestId("status").evaluate((status) => {
      globalThis.seen = new Set();
      new MutationObserver(() => globalThis.seen.add(status.textContent)).observe(status, { subtree: true, childList: true, characterData: true });
    });
    await paste(page, "Resource", ROLLOUT);
    // The worker that would give a wrong verdict has answered by now.
    await expectText(page.getByRole("region", { name: "Cases" }), /a script of your own/);
    arrive();
    await expectVerdict(page, "Suspended", "NEW");
    assert.deepEqual(await page.evaluate(() => [...globalThis.seen]), ["Looking up checks…", "Suspended"]);
  });
}

test("a first edit makes the user's copy, with ways back", async (t) => {
  const page = await withRollout(t);
  await editor(page, "Script").press("ControlOrMeta+End");
  await page.keyboard.type(" -- mine");
  await expectText(note(page), /^Your copy of Argo CD 3\.4\.3's check/);
  await expectText(page.locator(".origin"), /From the script/);
  await expectVerdict(page, "Suspended", "NEW");
  assert.ok(await page.getByRole("switch", { name: /Open libraries/ }).isChecked());

  await button(page, "Back to the original").click();
  await expectScript(page, pausing("new"));
  await paste(page, "Resource", KETTLE);
  await expectScript(page, saying("boiling"));
  await editor(page, "Script").press("ControlOrMeta+z");
  await expectScript(page, `${pausing("new")} -- mine`);

  await paste(page, "Script", "");
  await expectText(note(page), /While this is empty/);
  await button(page, "Show it").click();
  await expectScript(page, saying("boiling"));
});

test("a link gives the same verdict on a site without the catalogue, and claims no more", async (t) => {
  const page = await withRollout(t);
  const reader = await open(t, { url: site.url + (await share(page)) });
  await expectVerdict(reader, "Suspended", "NEW");
  await expectScript(reader, pausing("new"));
  await expectText(note(reader), /3\.4\.3's check.*as the link has it/);
  await paste(reader, "Resource", KETTLE);
  await expectVerdict(reader, "No check found", /not consulted/);

  await page.reload();
  await paste(page, "Resource", KETTLE);
  await expectVerdict(page, "Healthy", "boiling");
  await page.reload();
  assert.equal(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("workspace")).length), 1);
});

test("new workspaces open on the site's newest release, or the last chosen, which is no work", async (t) => {
  const [context, { url }] = [await profile(t), await siteWith(t, RELEASES)];
  const [page, asked] = [await context.newPage(), []];
  await page.route("**/catalogs/*", async (route) => {
    asked.push(`${route.request().url().split("/").pop()} ${await page.getByTestId("status").innerText()}`);
    await route.continue();
  });
  await page.goto(url);
  await expectRelease(page, "3.4.3");
  await eventually(() => assert.deepEqual(asked, ["index.json Healthy", "v3.4.3.scripts.json Healthy"]));
  await button(page, "New").click();
  await expectRelease(page, "3.4.3");

  await picker(page).selectOption("3.1.9");
  await openExample(page, "CloneSet", "paused");
  await expectVerdict(page, "Suspended");
  await expectRelease(page, "3.1.9");
  const other = await visit(context, url);
  await expectRelease(other, "3.1.9");
  assert.deepEqual([page.url(), await other.evaluate(() => localStorage.length)], [url, 1]);
});

test("an older link and older saved work stay 3.6, and an unknown release can be replaced", async (t) => {
  const { url } = await siteWith(t, RELEASES);
  const link = url + fragment({}, CLAIM);
  const page = await open(t, { url: link });
  await expectRelease(page, "3.6, rules only");
  assert.equal(page.url(), link);
  await paste(page, "Script", saying("saved"));
  await expectVerdict(page, "Healthy", "saved");
  await page.reload();
  await expectRelease(page, "3.6, rules only");

  await page.goto(url + fragment({ argocd: "4.1" }, ROLLOUT));
  await expectVerdict(page, "No verdict", /4\.1 is no release that healthpad knows/);
  await expectRelease(page, "4.1, unknown");
  await picker(page).selectOption("3.4.3");
  await expectVerdict(page, "Suspended", "NEW");
  await page.reload();
  await expectRelease(page, "3.4.3");
});

test("checks of another patch, or of no release, are named as such", async (t) => {
  const page = await open(t, { url: (await siteWith(t, RELEASES)).url + fragment({ argocd: "3.4.1" }, ROLLOUT) });
  await expectRelease(page, "3.4.1, checks of v3.4.3");
  await drop(editor(page, "Resource"), "ours.json", catalogText("ours", { "argoproj.io/Rollout/health.lua": pausing("ours") }));
  await expectVerdict(page, "Suspended", "OURS");
  await page.keyboard.press("Escape");
  await expectRelease(page, "3.4.1, checks of ours");
  await picker(page).selectOption("3.1.9");
  await expectVerdict(page, "Suspended", "OLD");
});

test("scripts that do not load say so and can be asked for again, and a fork brings the fixtures", async (t) => {
  const [context, { url }] = [await profile(t), await siteWith(t, RELEASES)];
  await context.route("**/*.scripts.json", (route) => route.fulfill({ status: 503 }), { times: 1 });
  const page = await visit(context, url);
  await paste(page, "Resource", ROLLOUT);
  await expectText(note(page), /was not loaded.*503/);
  await button(note(page), "Try again").click();
  await expectVerdict(page, "Suspended", "NEW");
  await button(page, "Fork with your resource").click();
  await expectText(page.getByRole("region", { name: "Cases" }), /mine[^]*paused/);
  await expectRelease(page, "3.4.3");
});

const built = JSON.parse(readFileSync("dist/catalogs/index.json", "utf8")).releases ?? [];
test("on the site as built, a paused Rollout is Suspended", { skip: built.length === 0 && "the build found no argocd" }, async (t) => {
  const host = await serve("dist", AS_BUILT);
  t.after(() => host.close());
  const page = await open(t, { url: host.url });
  await paste(page, "Resource", ROLLOUT);
  await expectVerdict(page, "Suspended");
  await expectText(note(page), /^Argo CD \d.*'s check for argoproj\.io\/Rollout/);
});

const AUTOSCALER = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web, namespace: shop }
status:
  conditions:
    - { type: AbleToScale, status: "True", reason: SucceededGetScale, message: scalable }
    - { type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: no metrics }
`;

test("whichever release is chosen, another's answer is told", async (t) => {
  const page = await withRollout(t);
  const elsewhere = page.getByTestId("elsewhere");
  await expectText(elsewhere, /^3\.1 gives the message “OLD”\. The bundled script for argoproj\.io\/Rollout differs/);
  await paste(page, "Resource", AUTOSCALER);
  await expectVerdict(page, "Healthy");
  await expectText(elsewhere, /^3\.5 and newer say Degraded\./);
  await picker(page).selectOption("3.6");
  await expectVerdict(page, "Degraded");
  await expectText(elsewhere, /^3\.4 and older say Healthy\./);
  await expectAccessible(page);
  await paste(page, "Resource", CLAIM);
  await eventually(async () => assert.equal(await elsewhere.count(), 0));
});

test("an upgrade is told by kind and cause, with what it could not compare", async (t) => {
  const page = await withRollout(t);
  await paste(page, "Resource", [ROLLOUT, AUTOSCALER, CLAIM].join("---\n"));
  await button(page, "Catalogue").click();
  await button(page, "Upgrade").click();
  const changes = page.getByRole("group", { name: "Changes" });
  await expectText(changes, /From v3\.1\.9 to v3\.4\.3, the status changes for 0 of 3 resources, and only the message for 1[^]*Rollout differs[^]*OLD[^]*NEW/);
  await page.getByRole("combobox", { name: /^To/ }).selectOption("3.5");
  await expectText(changes, /1 of 2 resources that could be compared[^]*without the bundled checks of 3\.5[^]*built-in rule[^]*shop\/web[^]*Healthy[^]*Degraded/);
  await expectAccessible(page);
});
