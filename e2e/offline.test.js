import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { serviceWorkerFor } from "../scripts/service-worker.js";
import { button, eventually, expectText, expectVerdict, open, paste, saying, visit } from "./support/index.js";
import { serve } from "./support/site.js";

/** The files below a folder that a release consists of. */
async function filesIn(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  return files.filter((file) => file !== "service-worker.js" && !file.startsWith("catalogs/"));
}

/** Replaces all of a folder with dist/ as a release of this name, whose files have names of their own. */
async function release(folder, name) {
  const renamed = (text) => text.replace(/-[0-9a-f]{12}(?=\.(js|css|wasm))/g, `$&-${name}`);
  const files = new Map();
  for (const file of await filesIn("dist")) {
    const content = await readFile(join("dist", file));
    files.set(renamed(file), /\.(js|css|html)$/.test(file) ? renamed(content.toString()) : content);
  }
  files.set("service-worker.js", await serviceWorkerFor(files));
  for (const file of await readdir(folder)) await rm(join(folder, file), { recursive: true });
  for (const [file, content] of files) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), content);
  }
}

/** A tab on a host of its own, once the site is stored. */
async function firstVisit(t) {
  const folder = await mkdtemp(join(tmpdir(), "healthpad-"));
  await release(folder, "old");
  const host = await serve(folder);
  t.after(() => {
    host.close();
    return rm(folder, { recursive: true });
  });
  const page = await open(t, { url: host.url, serviceWorkers: "allow" });
  await page.getByText("Works offline.").waitFor();
  return { page, host, folder };
}

/** The releases that the page's script and its running workers are from. */
async function releasesOf(page) {
  const urls = [await page.locator("script").getAttribute("src"), ...page.workers().map((worker) => worker.url())];
  return [...new Set(urls.map((url) => url.match(/(\w+)\.js$/)[1]))];
}

/** Looks for a new release, as a browser does on a visit, and tells how its install ended. */
function lookForUpdate(page) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (installing && !["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    }
    return installing?.state;
  });
}

test("after one visit the page, a link, every worker and the docs need no network", async (t) => {
  const { page, host, folder } = await firstVisit(t);
  host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await paste(page, "Script", saying("offline"));
  await button(page, "Share").click();
  await page.waitForURL(/#v1\./);
  const linked = await visit(page.context(), page.url().replace("#", "?from=chat#"));
  await expectVerdict(linked, "Healthy", "offline");
  await page.getByRole("switch", { name: /Only the fields/ }).check();
  await expectText(page.getByRole("region", { name: "Link" }), /Every verdict stays the same/);
  const stored = await filesIn(folder);
  assert.ok(await page.evaluate(async (files) => (await Promise.all(files.map((file) => fetch(file)))).every((r) => r.ok), stored));
  await linked.goto(`${host.url}docs/`);
  await linked.getByRole("navigation", { name: "Pages" }).locator('[href="rules.html"]').click();
  await linked.getByRole("heading", { name: "Lint rules", level: 1 }).waitFor();
});

test("a new release waits for a reload, and then replaces the page and its workers together", async (t) => {
  const { page, host, folder } = await firstVisit(t);
  await paste(page, "Script", saying("editing"));
  await release(folder, "new");
  assert.equal(await lookForUpdate(page), "activated");
  await button(page, "Reload for the new version").waitFor();

  const other = await visit(page.context(), host.url);
  await other.getByText("Works offline.").waitFor();
  assert.deepEqual(await releasesOf(other), ["new"]);
  await other.close();

  // The old tab still gets workers of its own release, which the host no longer has.
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await paste(page, "Script", "while true do end");
  await page.getByText("Still running…").waitFor();
  await paste(page, "Script", saying("still editing"));
  await expectVerdict(page, "Healthy", "still editing");
  assert.deepEqual(await releasesOf(page), ["old"]);

  await button(page, "Reload for the new version").click();
  await page.getByText("Works offline.").waitFor();
  await expectVerdict(page, "Healthy", "still editing");
  assert.deepEqual(await releasesOf(page), ["new"]);
  await eventually(async () => assert.equal((await page.evaluate(() => caches.keys())).length, 1));
});

test("a release that arrives incomplete is not used", async (t) => {
  const { page, folder } = await firstVisit(t);
  await release(folder, "new");
  const worker = (await readdir(folder)).find((file) => /^analysis.*wasm/.test(file));
  await writeFile(join(folder, worker), "a host's own page for missing files");
  assert.equal(await lookForUpdate(page), "redundant");
  await page.reload();
  await expectVerdict(page, "Healthy");
  assert.deepEqual(await releasesOf(page), ["old"]);
});
