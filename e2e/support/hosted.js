// Small catalogues of our own, as a site hosts them.
import { catalogText } from "./github.js";
import { serve } from "./site.js";

/** Serves dist/ for the length of the test `t`, with releases given as `{ name: { path: text } }`, the newest first. */
export async function siteWith(t, releases) {
  const listed = Object.keys(releases).map((name) => ({ name, file: `${name}.json`, scripts: `${name}.scripts.json` }));
  const catalogs = { "index.json": JSON.stringify({ version: 1, files: listed.map(({ file }) => file), releases: listed }) };
  for (const { name, file, scripts } of listed) {
    const lua = Object.entries(releases[name]).filter(([path]) => path.endsWith(".lua"));
    catalogs[file] = catalogText(name, releases[name]);
    catalogs[scripts] = catalogText(name, Object.fromEntries(lua));
  }
  const site = await serve("dist", catalogs);
  t.after(() => site.close());
  return site;
}
