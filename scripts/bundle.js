// Trunk's last step: turns its output into the site, with the glue and the styles bundled.
// Each file is named by its content, and the page holds its workers' names, so a cached file from
// one release can never meet a file from another.
import { createHash } from "node:crypto";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { build } from "esbuild";
import lzma from "lzma-native";
import { docs } from "./docs/index.js";
import { hostedFiles } from "./hosted.js";
import { notices } from "./notices.js";
import { serviceWorkerFor } from "./service-worker.js";
import { split } from "./split.js";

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
const wasmOf = (name) => readFile(join(staged, `${name}_bg.wasm`));

/**
 * @param {string} name
 * @param {Uint8Array} wasm
 */
async function addWasm(name, wasm) {
  if (!isRelease) return add(`${name}.wasm`, wasm);
  return add(`${name}.wasm.xz`, await buffer(lzma.createStream("streamEncoder", XZ).end(wasm)));
}

/** The names of the page's two halves. An unoptimised page stays whole. */
async function addPageWasm() {
  const whole = await wasmOf("page");
  if (!isRelease) return [await addWasm("page", whole), null];
  const linked = await readFile(join(process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/wasm/page.wasm"));
  const { first, rest } = await split(linked, whole);
  return Promise.all([addWasm("page", first), rest ? addWasm("rest", rest) : null]);
}

/**
 * Adds a bundle, and gives its name and those of the files that it needs at once. Each `import()` is a file apart.
 * @param {string} name
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
async function addBundle(name, entry, options = {}) {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: { [name]: entry },
    alias: { built: staged, glue: "./static", ...options.alias },
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: isRelease,
    charset: "utf8",
    outdir: ".",
    write: false,
    metafile: true,
  });
  /** Imports come first, since a file's content has their names. @param {string} path @returns {string[]} */
  function addOutput(path) {
    let text = outputFiles.find((file) => basename(file.path) === path)?.text ?? "";
    const needed = [];
    for (const imported of metafile.outputs[path].imports.filter(({ external }) => !external)) {
      const names = addOutput(imported.path);
      text = text.replaceAll(imported.path, names[0]);
      if (imported.kind === "import-statement") needed.push(...names);
    }
    return [add(path.replace(/-\w+\./, "."), Buffer.from(text)), ...needed];
  }
  return addOutput(name + (entry.endsWith(".css") ? ".css" : ".js"));
}

/** @type {import("esbuild").Plugin} The page's wasm imports the glue, but calls none of it in a worker. */
const withoutGlue = {
  name: "without-glue",
  setup(build) {
    build.onResolve({ filter: /^glue\// }, () => ({ path: "glue", namespace: "nothing" }));
    // Whatever is imported from this is a function that does nothing.
    const contents = "module.exports = Object.create(new Proxy({}, { get: () => () => {} }))";
    build.onLoad({ filter: /./, namespace: "nothing" }, () => ({ contents }));
  },
};

/**
 * @param {string} name
 * @param {string} binary
 * @param {string | null} wasm
 */
async function addWorker(name, binary, wasm) {
  const alias = { "built/worker.js": join(staged, `${binary}.js`) };
  const [script] = await addBundle(name, "static/worker/serve.ts", { alias, plugins: [withoutGlue] });
  return [name, { script, wasm }];
}

const [pageWasm, restWasm] = await addPageWasm();
const workers = await Promise.all([
  addWorker("verdict", "page", pageWasm),
  ...workerNames.map(async (name) => addWorker(name, name, await addWasm(name, await wasmOf(name)))),
]);
const define = { WORKERS: JSON.stringify(Object.fromEntries(workers)), REST_WASM: JSON.stringify(restWasm) };
const [script, ...imports] = await addBundle("page", "static/main.ts", { define });
const [styles] = await addBundle("styles", "static/styles/main.css");
const tags = [
  `<link rel="stylesheet" href="${styles}" />`,
  `<script type="module" src="${script}"></script>`,
  ...imports.map((name) => `<link rel="modulepreload" href="${name}" />`),
  `<link rel="preload" href="${pageWasm}" as="fetch" crossorigin />`,
];
const index = await readFile(join(staged, "index.html"), "utf8");
site.set("index.html", index.replace(/<meta name="bundles" ?\/?>/, tags.join("\n    ")));
site.set("icon.svg", await readFile("static/icon.svg"));
const [docsStyles] = await addBundle("docs", "static/styles/docs.css");
const manual = docs({ styles: docsStyles, source: process.env.HEALTHPAD_SOURCE });
for (const [name, content] of manual.files) site.set(name, content);
// The tests fail on these.
for (const link of manual.broken) console.warn(`healthpad: a broken link in ${link}`);
// Not among the release's files, since the site's owner may change them. See docs/hosting.md.
const { files: hosted, catalogs } = await hostedFiles();
site.set("notices.txt", notices(catalogs));
// Under `make dev`, a stored copy would answer the reload that is meant to show a change.
if (!process.env.HEALTHPAD_ONLINE_ONLY) site.set("service-worker.js", await serviceWorkerFor(site));

await Promise.all(fromTrunk.map((file) => rm(join(staged, file), { recursive: true })));
for (const [name, text] of hosted) site.set(`catalogs/${name}`, text);
for (const [name, content] of site) {
  await mkdir(dirname(join(staged, name)), { recursive: true });
  await writeFile(join(staged, name), content);
}
