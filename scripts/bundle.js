// Trunk's last step: turns its output into the site, with the glue and the styles bundled.
// Each file is named by its content, and the page holds its workers' names, so a cached file from
// one release can never meet a file from another.
import { createHash } from "node:crypto";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { build } from "esbuild";
import lzma from "lzma-native";
import { hostedFiles } from "./hosted.js";
import { notices } from "./notices.js";
import { serviceWorkerFor } from "./service-worker.js";

const staged = String(process.env.TRUNK_STAGING_DIR);
const isRelease = process.env.TRUNK_PROFILE === "release";
const fromTrunk = await readdir(staged);
const workerNames = fromTrunk.flatMap((file) => /^(?!page_)(.+)_bg\.wasm$/.exec(file)?.[1] ?? []);

// xz's most thorough search, with two changes: in wasm a byte's position (pb) tells nothing, and the byte before it (lc) more.
const LZMA2 = { dictSize: 1 << 22, pb: 0, lp: 0, lc: 4, mode: 2, mf: 20, niceLen: 273, depth: 512 };
const XZ = { check: /** @type {const} */ ("CHECK_CRC32"), filters: [{ id: "LZMA_FILTER_LZMA2", options: LZMA2 }] };

/** @type {Map<string, Uint8Array | string>} The site's files, by name. */
const site = new Map();

/**
 * Adds a file to the site, and returns its name there.
 * @param {string} name
 * @param {Uint8Array} content
 */
function add(name, content) {
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 12);
  const hashed = name.replace(".", `-${hash}.`);
  site.set(hashed, content);
  return hashed;
}

/** @param {string} name */
async function addWasm(name) {
  const wasm = await readFile(join(staged, `${name}_bg.wasm`));
  if (!isRelease) return add(`${name}.wasm`, wasm);
  return add(`${name}.wasm.xz`, await buffer(lzma.createStream("streamEncoder", XZ).end(wasm)));
}

/**
 * @param {string} entry
 * @param {{ alias?: Record<string, string>, constants?: Record<string, unknown> }} [options]
 */
async function bundle(entry, { alias = {}, constants = {} } = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    alias: { built: staged, glue: "./static", ...alias },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: isRelease,
    charset: "utf8",
    write: false,
  });
  return outputFiles[0].contents;
}

/** @param {string} name */
async function addWorker(name) {
  const script = await bundle("static/worker/serve.ts", { alias: { "built/worker.js": join(staged, `${name}.js`) } });
  return [name, { script: add(`${name}.js`, script), wasm: await addWasm(name) }];
}

const WORKERS = Object.fromEntries(await Promise.all(workerNames.map(addWorker)));
const PAGE_WASM = await addWasm("page");
const script = add("page.js", await bundle("static/main.ts", { constants: { WORKERS, PAGE_WASM } }));
const styles = add("styles.css", await bundle("static/styles/main.css"));
const tags = [
  `<link rel="stylesheet" href="${styles}" />`,
  `<script type="module" src="${script}"></script>`,
  ...[PAGE_WASM, WORKERS.verdict.wasm].map((wasm) => `<link rel="preload" href="${wasm}" as="fetch" crossorigin />`),
];
const index = await readFile(join(staged, "index.html"), "utf8");
site.set("index.html", index.replace(/<meta name="bundles" ?\/?>/, tags.join("\n    ")));
site.set("icon.svg", await readFile("static/icon.svg"));
// Not among the release's files, since the site's owner may change them. See docs/catalogue.md.
const { files: hosted, catalogs } = await hostedFiles();
site.set("notices.txt", notices(catalogs));
// Under `make dev`, a stored copy would answer the reload that is meant to show a change.
if (!process.env.HEALTHPAD_ONLINE_ONLY) site.set("service-worker.js", await serviceWorkerFor(site));

await Promise.all(fromTrunk.map((file) => rm(join(staged, file), { recursive: true })));
await Promise.all([...site].map(([name, content]) => writeFile(join(staged, name), content)));
await mkdir(join(staged, "catalogs"));
await Promise.all([...hosted].map(([name, text]) => writeFile(join(staged, "catalogs", name), text)));
