import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { firstVerdict } from "./first-verdict.js";

/** Every file that the browser asked for before the first verdict was on the page. */
export default async function download({ open }) {
  const { page, time, urls } = await firstVerdict(open);
  const workers = page.workers().map((worker) => worker.url());
  const fetched = [...urls, "icon.svg", ...workers.filter((url) => url.includes("verdict-"))];
  const files = [...new Set(["index.html", ...fetched.map((url) => url.split("/").at(-1))])];
  const parts = files.map((file) => ({
    name: `  ${file.replace(/-[0-9a-f]{12}/, "")}`,
    value: gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length / 1000,
    unit: "kB",
  }));
  const value = parts.reduce((sum, part) => sum + part.value, 0);
  return [
    { name: "Download to the first verdict, gzipped", value, unit: "kB", budget: 750 },
    ...parts.filter((part) => part.value > 3),
    { name: "Time to the first verdict, from a local server", value: time, unit: "ms" },
  ];
}
