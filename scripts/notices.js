// The licences of what the site, the command and the extension are built from. One that is not allowed fails the build.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import satisfies from "spdx-satisfies";

/** MPL-2.0 asks that the unchanged source be available, so each notice says where it is. */
const ALLOWED = ["Apache-2.0", "MIT", "MIT-0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "BlueOak-1.0.0", "Zlib", "CC0-1.0", "Unicode-3.0", "MPL-2.0"];

/** These name a licence file and no licence. */
const READ_FROM_FILE = new Map([["libyaml-safer", "MIT"]]);

/** @typedef {{ name: string, version: string, license: string | null, source: string, folder: string }} Dependency */

/** @param {string[]} args */
const cargo = (...args) => execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 26 });

/**
 * @param {string} target
 * @param {string[]} packages
 * @returns {Dependency[]}
 */
export function crates(target, packages) {
  const selection = packages.map((name) => `--package=${name}`);
  const tree = cargo("tree", ...selection, `--target=${target}`, "--edges=normal,no-proc-macro", "--prefix=none");
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const platform = target === "all" ? [] : [`--filter-platform=${target}`];
  /** @type {{ name: string, version: string, license: string | null, source: string | null, repository: string | null, manifest_path: string }[]} */
  const known = JSON.parse(cargo("metadata", "--format-version=1", ...platform)).packages;
  return known
    .filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map((crate) => ({
      ...crate,
      license: crate.license ?? READ_FROM_FILE.get(crate.name) ?? null,
      source: crate.repository ?? `the crate ${crate.name}`,
      folder: dirname(crate.manifest_path),
    }));
}

/**
 * @param {(folder: string, isForDevelopment?: boolean) => boolean} isShipped
 * @returns {Dependency[]}
 */
export function npmPackages(isShipped) {
  /** @type {Record<string, { version: string, license: string, dev?: boolean }>} */
  const locked = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
  const shipped = Object.entries(locked).filter(([folder, { dev }]) => folder && isShipped(folder, dev));
  return shipped.map(([folder, { version, license }]) => {
    const name = folder.replace(/.*node_modules\//, "");
    return { name, version, license, source: `the npm package ${name}`, folder };
  });
}

/** @param {Dependency} dependency */
function check({ name, license }) {
  // Older crates write `MIT/Apache-2.0`.
  if (license && satisfies(license.replace(/ ?\/ ?/g, " OR "), ALLOWED)) return;
  throw new Error(`${name} has the licence ${license}, which scripts/notices.js does not allow`);
}

/** @param {Dependency} dependency */
function licenceTexts({ folder }) {
  const files = readdirSync(folder, { withFileTypes: true });
  const licences = files.filter((file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name));
  return licences.map((file) => readFileSync(join(folder, file.name), "utf8").trim());
}

/**
 * The text of the site's notices.txt.
 * @param {{ name: string, license: string }[]} catalogs
 */
export function notices(catalogs) {
  const host = execFileSync("rustc", ["--print=host-tuple"], { encoding: "utf8" }).trim();
  crates(host, ["healthpad"]).forEach(check);
  const packages = npmPackages((_, isForDevelopment) => !isForDevelopment);
  return noticesOf("site", [...crates("wasm32-unknown-unknown", ["healthpad-page", "healthpad-format"]), ...packages], catalogs);
}

/**
 * A licence text that several packages share stands once.
 * @param {string} product
 * @param {Dependency[]} shipped
 * @param {{ name: string, license: string }[]} catalogs
 */
export function noticesOf(product, shipped, catalogs = []) {
  shipped.forEach(check);
  const users = new Map([[readFileSync("LICENSE", "utf8").trim(), ["healthpad"]]]);
  for (const dependency of shipped) {
    for (const text of licenceTexts(dependency)) users.set(text, [...(users.get(text) ?? []), dependency.name]);
  }
  const list = shipped.map(({ name, version, license, source }) => `${name} ${version}, ${license}. Source: ${source}`);
  for (const { name, license } of catalogs) {
    list.push(`Argo CD ${name}, Apache-2.0: its bundled checks, in catalogs/. Source: https://github.com/argoproj/argo-cd`);
    users.set(license.trim(), [...(users.get(license.trim()) ?? []), `Argo CD ${name}`]);
  }
  const texts = [...users].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}`);
  return [`healthpad is under the Apache License 2.0. This ${product} holds these packages, unchanged:`, list.join("\n"), ...texts, ""].join("\n\n");
}
