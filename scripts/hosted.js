// The site's catalogs/ folder. See "Hosting catalogues" in docs/hosting.md.
import { readFile } from "node:fs/promises";

/** @typedef {{ healthpadCatalog: 1, name: string, notice: string, license: string, files: Record<string, string> }} Catalog */

/** Where scripts/catalogs.js lists the files of the catalogues to host. */
export const GATHERED = "target/catalogs.json";

/** @param {string} file */
const readJson = async (file) => JSON.parse(await readFile(file, "utf8"));

/**
 * Sorts `v3.10.0` before `v3.10.0-rc1`, and that before `v3.9.1`.
 * @param {Catalog} one
 * @param {Catalog} other
 */
function newestFirst(one, other) {
  const key = (/** @type {string} */ name) => (name.includes("-") ? name : `${name}-zz`);
  return key(other.name).localeCompare(key(one.name), "en", { numeric: true });
}

/** The folder's files by name, and the catalogues in them. Of two with one name, the first counts. */
export async function hostedFiles(gathered = GATHERED) {
  /** @type {string[]} */
  const paths = await readJson(gathered).catch(() => []);
  /** @type {Catalog[]} */
  const all = await Promise.all(paths.map(readJson));
  const catalogs = all.filter((it) => all.find(({ name }) => name === it.name) === it).sort(newestFirst);

  /** @type {Map<string, string>} */
  const files = new Map();
  const releases = catalogs.map((catalog) => {
    const { name } = catalog;
    const [file, scripts] = [`argo-cd-${name}.json`, `argo-cd-${name}.scripts.json`];
    const lua = Object.entries(catalog.files).filter(([path]) => path.endsWith(".lua"));
    files.set(file, JSON.stringify(catalog));
    files.set(scripts, JSON.stringify({ ...catalog, files: Object.fromEntries(lua) }));
    return { name, file, scripts };
  });
  const index = { version: 1, files: releases.map(({ file }) => file), releases };
  files.set("index.json", `${JSON.stringify(index, null, 2)}\n`);
  return { files, catalogs };
}
