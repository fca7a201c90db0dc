// How catalogues get into the site, and stay at hand offline.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { hostedFiles } from "../scripts/hosted.js";
import { open } from "./support/index.js";
import { serve } from "./support/site.js";

const CHECK = { "example.com/Oven/health.lua": "return {}" };
const FILES = { ...CHECK, "example.com/Oven/testdata/cold.yaml": "kind: Oven" };

async function folderWith(t, files) {
  const folder = await mkdtemp(join(tmpdir(), "healthpad-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { mode: 0o755 });
  }
  return folder;
}

/** A machine with an empty cache, whose PATH has only cargo and what `files` puts into bin/. */
async function machine(t, files = {}) {
  const cargo = '#!/bin/sh\nPATH=$REAL_PATH exec cargo "$@"';
  const folder = await folderWith(t, { "bin/cargo": cargo, ...files });
  const [list, upstream] = [join(folder, "list.json"), join(folder, "upstream")];
  async function gather(releases = "") {
    const own = { PATH: join(folder, "bin"), XDG_CACHE_HOME: folder, HEALTHPAD_ARGOCD_REPOSITORY: upstream };
    const env = { ...process.env, ...own, REAL_PATH: process.env.PATH, HEALTHPAD_RELEASES: releases };
    const { status, stderr } = spawnSync(process.execPath, ["scripts/catalogs.js", list], { env, encoding: "utf8" });
    const { files } = await hostedFiles(list);
    return { status, stderr, files, index: JSON.parse(files.get("index.json")) };
  }
  return { gather, upstream };
}

test("the build says why it has no bundled checks, and goes on", async (t) => {
  for (const [files, said] of [
    [{}, /no argocd is at hand.*Nor is micromamba/],
    [{ "bin/micromamba": "#!/bin/sh\necho the channel is down >&2; exit 1" }, /the channel is down/],
    [{ "bin/argocd": Buffer.from("cffaedfe0c000001", "hex") }, /argocd is passed over.*macOS/],
  ]) {
    const { status, stderr, index } = await (await machine(t, files)).gather();
    assert.match(stderr, said);
    assert.match(stderr, /built without them/);
    assert.deepEqual([status, index], [0, { version: 1, files: [], releases: [] }]);
  }
});

test("named releases are downloaded once and listed newest first, and a missing one fails the build", async (t) => {
  const checks = Object.entries(FILES).map(([path, text]) => [`upstream/resource_customizations/${path}`, text]);
  const { gather, upstream } = await machine(t, Object.fromEntries(checks));
  const env = { PATH: process.env.PATH };
  const git = (...args) => execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: upstream, env });
  for (const step of ["init -q", "add .", "commit -m checks", "tag v3.1.9", "tag v3.1.10", "tag v2.14.1"]) git(...step.split(" "));

  const releases = "2.14 v3.1.9 3.1 v3.1.10";
  const { index, files } = await gather(releases);
  assert.deepEqual(index.files, ["argo-cd-v3.1.10.json", "argo-cd-v3.1.9.json", "argo-cd-v2.14.1.json"]);
  assert.deepEqual(index.releases[1], { name: "v3.1.9", file: "argo-cd-v3.1.9.json", scripts: "argo-cd-v3.1.9.scripts.json" });
  const whole = JSON.parse(files.get("argo-cd-v3.1.9.json"));
  assert.deepEqual(whole.files, FILES);
  assert.deepEqual(JSON.parse(files.get("argo-cd-v3.1.9.scripts.json")), { ...whole, files: CHECK });

  await rm(upstream, { recursive: true });
  assert.deepEqual((await gather(releases)).index, index);
  const all = await gather("all");
  assert.equal(all.status, 1);
  assert.match(all.stderr, /names \d\.\d+, which could not be downloaded/);
});

test("a catalogue that was used works offline, and the others are not downloaded ahead", async (t) => {
  const names = ["v3.4.3", "v3.3.6", "v3.1.9"];
  const catalogs = names.map((name) => [name, JSON.stringify({ healthpadCatalog: 1, name, notice: "", license: "", files: FILES })]);
  const folder = await folderWith(t, Object.fromEntries(catalogs));
  await writeFile(join(folder, "list.json"), JSON.stringify(names.map((name) => join(folder, name))));
  await cp("dist", folder, { recursive: true });
  for (const [name, text] of (await hostedFiles(join(folder, "list.json"))).files) await writeFile(join(folder, "catalogs", name), text);
  const host = await serve(folder);
  t.after(host.close);
  const page = await open(t, { url: host.url, serviceWorkers: "allow" });
  await page.getByText("Works offline.").waitFor();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const arrives = (file) => page.evaluate((file) => fetch(`catalogs/${file}`).then(({ ok }) => ok, () => false), file);
  assert.ok(await arrives("argo-cd-v3.3.6.json"));

  host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  for (const file of ["index.json", "argo-cd-v3.4.3.scripts.json", "argo-cd-v3.3.6.json"]) assert.ok(await arrives(file), file);
  assert.equal(await arrives("argo-cd-v3.1.9.json"), false);
});
