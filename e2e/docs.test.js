// The README and docs/ as pages of the site.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { docs } from "../scripts/docs/index.js";
import { expectAccessible, expectVerdict, profile, site, visit } from "./support/index.js";

async function built(t, files, source) {
  const root = await mkdtemp(join(tmpdir(), "healthpad-"));
  t.after(() => rm(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
  return docs({ root, source, styles: "docs.css" });
}

const between = (html, from, to) => html.slice(html.indexOf(from), html.indexOf(to, html.indexOf(from)));
const targets = (html) => [...between(html, "<main>", "</main>").matchAll(/<(?:a href|img src)="([^"]*)"/g)].map(([, target]) => target);

test("no link or anchor in the docs is broken", () => {
  assert.deepEqual(docs({ styles: "docs.css" }).broken, []);
});

test("a missing file, image or heading is named", async (t) => {
  const { broken } = await built(t, {
    "README.md": '[a](docs/a.md#gone) [b](docs/b.md) ![c](c.png) <a href="#d">d</a> [e](NOTES.md#e) `[f](f.md)` [g](docs/a.md#here)',
    "NOTES.md": "# Notes",
    "docs/a.md": "# Here",
  });
  assert.deepEqual(broken.sort(), [
    "README.md: NOTES.md has no heading #e",
    "README.md: README.md has no heading #d",
    "README.md: docs/a.md has no heading #gone",
    "README.md: there is no c.png",
    "README.md: there is no docs/b.md",
  ]);
});

test("links lead to pages, to anchors as on GitHub, and to the source only if that is known", async (t) => {
  const repository = {
    "README.md": "# Top\n[a](docs/deep/a.md#the---fix-flag-1) ![picture](docs/p.png) ![badge](https://example.com/b.svg) [licence](LICENSE)",
    "LICENSE": "",
    "docs/p.png": "bytes",
    "docs/deep/a.md": '\ufeff# A <i>\r\n## The `--fix` flag\r\n## The `--fix` flag\r\n[up](../../README.md#top)\r\n```lua\r\nx = "<a href=\\"y\\">"\r\n```',
  };
  const { files, broken } = await built(t, repository);
  assert.deepEqual([[...files.keys()], broken], [["docs/index.html", "docs/deep/a.html", "docs/p.png"], []]);
  assert.deepEqual(targets(files.get("docs/index.html")), ["deep/a.html#the---fix-flag-1", "p.png"]);
  assert.match(files.get("docs/index.html"), /> badge licence<\/p>/);
  assert.deepEqual(targets(files.get("docs/deep/a.html")), ["../index.html#top"]);
  assert.match(files.get("docs/deep/a.html"), /href="\.\.\/\.\.\/docs\.css"/);

  const known = await built(t, repository, "https://example.com/tree/1");
  assert.equal(targets(known.files.get("docs/index.html")).at(-1), "https://example.com/tree/1/LICENSE");
});

test("the navigation follows the README's list, and leaves no page out", async (t) => {
  const { files } = await built(t, {
    "README.md": "# Top\n[early](docs/a.md)\n## Docs\n### Guides\n- [Second](docs/b.md)\n- [First](docs/a.md#a)\n## Licence\n[late](docs/c.md)",
    "docs/a.md": "# A",
    "docs/b.md": "# B",
    "docs/c.md": "# C",
  });
  const words = between(files.get("docs/a.html"), '<nav class="pages"', "</nav>").split(/\s*<[^>]*>\s*/).filter(Boolean);
  assert.deepEqual(words, ["Overview", "Guides", "Second", "First", "More", "C"]);
});

test("the docs show their images, pass axe, fit a phone, and lead back to the playground", async (t) => {
  const page = await (await profile(t)).newPage();
  await page.goto(`${site.url}docs/index.html`);
  assert.ok(await page.locator("main img").first().evaluate((image) => image.naturalWidth > 0));
  await page.getByRole("navigation", { name: "Pages" }).locator('[href="writing-a-check.html"]').click();
  await page.getByRole("navigation", { name: "On this page" }).getByRole("link").last().click();
  assert.equal(await page.locator("h2:target").count(), 1);
  await expectAccessible(page);
  await page.setViewportSize({ width: 320, height: 640 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await expectVerdict(page, "Healthy");
});

test("the playground fetches nothing of the docs", async (t) => {
  const context = await profile(t);
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  await visit(context);
  assert.ok(fetched.length > 0);
  assert.deepEqual(fetched.filter((url) => /\/docs[-/]/.test(url)), []);
});
