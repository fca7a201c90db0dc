// dist/ on a static host, and a browser to visit it. The benchmarks use these too.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";

const SUB_PATH = "/tools/healthpad/";

export const AS_BUILT = null;
const NO_CATALOGS = { "index.json": '{ "version": 1, "files": [] }' };

/**
 * Serves a folder under a sub-path, on a free port. `catalogs` has the texts of `catalogs/` by name. For dist/
 * it lists nothing unless asked, so that no test depends on whether the build found an `argocd`.
 */
export async function serve(folder = "dist", catalogs = folder === "dist" ? NO_CATALOGS : AS_BUILT) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    const name = catalogs && request.url.match(/^\/catalogs\/(.*)/)?.[1];
    if (name) response.writeHead(name in catalogs ? 200 : 404).end(catalogs[name]);
    else files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** The path of a Firefox to use in place of Chromium. playwright-core is pinned to one that Firefox ESR suits. */
export const FIREFOX = process.env.FIREFOX;

export function launch() {
  if (FIREFOX) {
    const firefoxUserPrefs = {
      "dom.events.testing.asyncClipboard": true,
      // The driver's clicks do not reach a frame in another process.
      "fission.autostart": false,
      "fission.webContentIsolationStrategy": 0,
    };
    return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs });
  }
  return chromium.launch({ executablePath: execFileSync("scripts/find-browser", { encoding: "utf8" }).trim() });
}
