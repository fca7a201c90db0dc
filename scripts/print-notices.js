// Prints the notices that go with the ready-built command or, given esbuild's metafile, with the extension.
import { readFileSync } from "node:fs";
import { crates, noticesOf, npmPackages } from "./notices.js";

const [metafile] = process.argv.slice(2);
if (metafile) {
  const inputs = Object.keys(JSON.parse(readFileSync(metafile, "utf8")).inputs);
  const folders = new Set(inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]));
  process.stdout.write(noticesOf("extension", npmPackages((folder) => folders.has(folder))));
} else {
  process.stdout.write(noticesOf("command", crates("all", ["healthpad"])));
}
