import { createHash } from "node:crypto";
import { build } from "esbuild";

/** @param {Uint8Array | string} content */
const hash = (content) => createHash("sha256").update(content).digest("base64");

/** @param {Map<string, Uint8Array | string>} site The files, by name. */
export async function serviceWorkerFor(site) {
  const hashes = [...site].map(([name, content]) => [name, `sha256-${hash(content)}`]);
  const names = [...site.keys()];
  const release = {
    id: hash(JSON.stringify(hashes)),
    script: names.find((name) => /^page-.*\.js$/.test(name)),
    files: hashes.filter(([name]) => !name.endsWith(".html")),
    docs: names.filter((name) => /^docs\/.*\.html$/.test(name)),
    docsStyles: names.find((name) => /^docs-.*\.css$/.test(name)),
  };
  const { outputFiles } = await build({
    entryPoints: ["static/service-worker/main.ts"],
    define: { RELEASE: JSON.stringify(release) },
    bundle: true,
    write: false,
  });
  return outputFiles[0].contents;
}
