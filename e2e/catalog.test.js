import assert from "node:assert/strict";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { GITHUB, catalogText, exampleFiles, mockGitHub } from "./support/github.js";
import {
  button, clipboard, editor, eventually, expectAccessible, expectText, expectVerdict, open, openTab, paste, profile, saying, visit,
} from "./support/index.js";
import { serve } from "./support/site.js";

const FILES = exampleFiles();
const WIDGET = "example.com/Widget/health.lua";
const UPGRADED = { ...FILES, [WIDGET]: FILES[WIDGET].replace('"Healthy"', '"Suspended"') };
const PAUSED_CLONES = FILES["apps.kruise.io/CloneSet/testdata/paused.yaml"];

const dialog = (page) => page.getByRole("dialog", { name: "Catalogue" });
const rows = (page) => page.getByRole("list", { name: "Checks" }).getByRole("listitem");
const inUse = (page, name) => eventually(async () => assert.equal(await page.getByLabel("In use").inputValue(), name));

async function drop(target, name, text) {
  await target.evaluate((element, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, [name, text]);
}

async function download(page, version) {
  await button(page, "Load a version").click();
  await page.getByLabel("Argo CD version").fill(version);
  await button(page, "Load from GitHub").click();
}

async function copyOf(t, folder) {
  const copy = await mkdtemp(join(tmpdir(), "healthpad-"));
  t.after(() => rm(copy, { recursive: true }));
  await cp(folder, copy, { recursive: true });
  return copy;
}

test("a dropped catalogue can be searched, opened, and is there on the next visit", async (t) => {
  const page = await open(t);
  await drop(editor(page, "Resource"), "checks.json", catalogText("v1.0.0", FILES));
  await expectText(rows(page).first(), /Widget[^]*for your resource/);
  await expectText(dialog(page), /Tests: \d+ passed, 0 failed/);
  await expectAccessible(page);

  await page.getByRole("searchbox").fill("kruise clone");
  await eventually(async () => assert.equal(await rows(page).count(), 1));
  await button(rows(page), /CloneSet/).click();
  await expectVerdict(page, "Healthy", "5 of 5 pods updated and available");

  await page.reload();
  await button(page, "Catalogue").click();
  await inUse(page, "v1.0.0");
  await button(page, "Remove v1.0.0").click();
  await button(page, "Load from GitHub").waitFor();
});

test("a pasted resource finds its check, and its actions", async (t) => {
  const page = await open(t);
  await drop(editor(page, "Script"), "checks.json", catalogText("v1.0.0", FILES));
  await inUse(page, "v1.0.0");
  await page.keyboard.press("Escape");
  await button(page, "New").click();
  await paste(page, "Resource", PAUSED_CLONES.replace("storefront", "my-own"));
  await expectVerdict(page, "Suspended");

  const actions = await openTab(page, "Actions");
  await expectText(actions, /From v1\.0\.0[^]*\+ {5}paused: false/);
  await button(page, "Fork with your resource").click();
  await expectText(editor(page, "Script"), /OpenKruise CloneSet/);
  await expectText(editor(page, "Resource"), /my-own/);
});

test("a damaged file is named, and changes nothing", async (t) => {
  const page = await open(t);
  await drop(editor(page, "Resource"), "cut.json", catalogText("v1.0.0", FILES).slice(0, 900));
  await expectText(dialog(page), /cut\.json was not opened\. The catalogue is damaged/);
  await expectVerdict(page, "Healthy");
});

test("a site's catalogues are found after the first verdict, and no request fails", async (t) => {
  const catalogs = { "index.json": '{ "version": 1, "files": [] }' };
  const hosted = await serve("dist", catalogs);
  t.after(() => hosted.close());
  const context = await profile(t);
  const page = await context.newPage();
  const [failed, shownWhenAsked] = [[], []];
  page.on("response", (response) => response.status() >= 400 && failed.push(response.url()));
  await page.route("**/catalogs/*", async (route) => {
    shownWhenAsked.push(await page.getByTestId("status").innerText());
    await route.continue();
  });
  const indexRead = page.waitForResponse("**/catalogs/index.json");
  await page.goto(hosted.url);
  await indexRead;

  catalogs["index.json"] = '{ "version": 1, "files": ["new.json", "old.json"] }';
  catalogs["new.json"] = catalogText("v2.0.0", UPGRADED);
  catalogs["old.json"] = catalogText("v1.0.0", FILES);
  await page.reload();
  await button(page, "Catalogue").click();
  await inUse(page, "v2.0.0");
  await button(page, "Load a version").click();
  await button(page, "old.json").click();
  await inUse(page, "v1.0.0");
  assert.deepEqual([failed, shownWhenAsked], [[], Array(4).fill("Healthy")]);

  await button(page, "Upgrade").click();
  const changes = page.getByRole("group", { name: "Changes" });
  await expectText(changes, /changes for 1 of 5 resources[^]*script for \S+Widget differs[^]*Before\s+Healthy[^]*After\s+Suspended/);
  await expectText(changes, /1 changed, 0 added, 0 removed/);
  await expectAccessible(page);
});

test("one click downloads a version, sends nothing else, and keeps it for offline use", async (t) => {
  const context = await profile(t, { mocked: GITHUB });
  await context.addCookies([{ name: "login", value: "1", url: "https://api.github.com", sameSite: "None", secure: true }]);
  const github = await mockGitHub(t, context, { "v1.0.0": FILES, "v2.0.0": UPGRADED });
  const asked = (pattern) => github.requests.filter(({ url }) => pattern.test(url)).length;
  const page = await visit(context);
  await button(page, "Catalogue").click();
  await expectText(dialog(page), /api\.github\.com[^]*raw\.githubusercontent\.com/);
  await expectAccessible(page);
  assert.equal(github.requests.length, 0);

  await download(page, "1.0.0");
  await inUse(page, "v1.0.0");
  assert.deepEqual([asked(/api\./), asked(/\.yaml$/)], [3, 0]);
  const scripts = asked(/\.lua$/);
  await download(page, "v2.0.0");
  await inUse(page, "v2.0.0");
  assert.equal(asked(/\.lua$/), scripts + 1);

  await button(rows(page), /CloneSet/).click();
  await expectVerdict(page, "Healthy", "5 of 5 pods updated and available");
  assert.equal(asked(/\.yaml$/), asked(/CloneSet\/.*\.yaml$/));
  for (const { method, headers } of github.requests) {
    assert.deepEqual([method, headers.cookie, headers.referer || undefined], ["GET", undefined, undefined]);
  }

  github.refusal = { status: 503 };
  await page.reload();
  await button(page, "Catalogue").click();
  await inUse(page, "v2.0.0");
  await button(rows(page), /NodeClaim/).click();
  await expectText(dialog(page), /fixtures of karpenter\.sh\/NodeClaim were not loaded.*503/);
  await button(rows(page), /CloneSet/).click();
  await dialog(page).waitFor({ state: "detached" });
});

test("a failed download says why, and leaves the last catalogue", async (t) => {
  const context = await profile(t, { mocked: GITHUB });
  const github = await mockGitHub(t, context, { "v1.0.0": FILES });
  const page = await visit(context);
  await drop(editor(page, "Resource"), "checks.json", catalogText("v1.0.0", UPGRADED));
  await inUse(page, "v1.0.0");

  await download(page, "v9.9.9");
  await expectText(dialog(page), /Nothing was loaded\. Argo CD has no version v9\.9\.9/);
  const reset = Math.floor(Date.now() / 1000) + 600;
  github.refusal = { status: 403, headers: { "x-ratelimit-remaining": 0, "x-ratelimit-reset": reset } };
  await download(page, "v1.0.0");
  await expectText(dialog(page), /60 requests an hour.*Try again in (9|10) minutes/);
  await context.route(GITHUB, (route) => route.abort());
  await download(page, "v1.0.0");
  await expectText(dialog(page), /did not answer.*offline/);

  await button(page, "Bundled checks").click();
  await button(rows(page), /Widget/).click();
  await expectText(editor(page, "Script"), /"Suspended"/);
});

test("a download can be cancelled, tells a rate limit, retries, and resumes after a reload", async (t) => {
  const context = await profile(t, { mocked: GITHUB });
  const github = await mockGitHub(t, context, { "v3.1.9": FILES });
  const page = await visit(context);
  const versions = "argocd: v3.4.3+1801122  Platform: linux/amd64 argocd-server: v3.1.9+8665140";
  const onWidget = (refuse) => (github.intercept = (path) => path.endsWith(WIDGET) && refuse() || null);
  const scripts = new Set(Object.entries(FILES).filter(([path]) => path.endsWith(".lua")).map(([, text]) => text)).size;

  await button(page, "Catalogue").click();
  onWidget(() => "hang");
  await download(page, versions);
  await expectText(dialog(page), new RegExp(`${scripts - 1} of ${scripts} files`));
  await button(page, "Cancel").click();
  await expectText(dialog(page), /You cancelled/);

  onWidget(() => ({ status: 429, headers: { "access-control-allow-origin": "https://github.com" } }));
  await download(page, versions);
  await expectText(dialog(page), /can be reached.*rate limit/);

  await page.reload();
  github.requests.length = 0;
  const refusals = [{ status: 502 }];
  onWidget(() => refusals.pop());
  await button(page, "Catalogue").click();
  await download(page, versions);
  await inUse(page, "v3.1.9");
  assert.deepEqual(github.requests.map(({ url }) => url.split("/").slice(-2).join("/")), ["commits/v3.1.9", "Widget/health.lua", "Widget/health.lua"]);
});

test("a catalogue's suites run under its own release", async (t) => {
  const page = await open(t);
  // The Widget's `scale` takes a parameter, which actions have from 3.1 on.
  await drop(editor(page, "Script"), "old.json", catalogText("v3.0.0", FILES));
  await expectText(rows(page).first(), /Widget[^]*of \d+ failed/);
  await drop(dialog(page), "new.json", catalogText("v3.1.0", FILES));
  await expectText(dialog(page), /Tests: \d+ passed, 0 failed/);
});

test("a tree of many checks opens as a list with results, failures first", async (t) => {
  const folder = await copyOf(t, "examples");
  await writeFile(join(folder, "karpenter.sh/NodeClaim/health.lua"), 'return { status = "Missing" }');
  const page = await open(t);
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expectText(dialog(page), /Tests: \d+ passed, 9 failed/);
  await expectText(rows(page).first(), /NodeClaim[^]*9 of 9 failed[^]*got Missing/);
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("nodeclaim");
  await button(rows(page), /NodeClaim/).click();
  await expectVerdict(page, "Missing");
});

test("a fork is exported without useOpenLibs if it does not need that", async (t) => {
  const page = await open(t);
  await drop(editor(page, "Script"), "checks.json", catalogText("v1.0.0", { ...FILES, [WIDGET]: saying("forked") }));
  await button(rows(page), /Widget/).click();
  await expectVerdict(page, "Healthy", "forked");
  await button(page, "Export").click();
  await button(page, "Copy as Helm values").click();
  await eventually(async () => assert.match(await clipboard(page), /forked/));
  assert.doesNotMatch(await clipboard(page), /useOpenLibs/);
});
