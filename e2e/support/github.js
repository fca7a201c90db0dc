// A stand-in for GitHub on this machine, and catalogues made of our own examples.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";

export const GITHUB = /^https:\/\/(api\.github\.com|raw\.githubusercontent\.com)\//;

/** The text of each file below `examples/`, by its path from there. The bugs are not named after a kind. */
export function exampleFiles() {
  const entries = readdirSync("examples", { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile() && !entry.parentPath.startsWith("examples/bugs")).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative("examples", path), readFileSync(path, "utf8")]));
}

export function catalogText(name, files) {
  return JSON.stringify({ healthpadCatalog: 1, name, notice: "Our examples.", license: "Apache-2.0", files });
}

const id = (text) => createHash("sha1").update(text).digest("hex");

/** What GitHub would answer at each address, for releases given as `{ tag: { path: text } }`. */
function answers(releases) {
  const api = "/api.github.com/repos/argoproj/argo-cd";
  const listing = (tree) => JSON.stringify({ tree, truncated: false });
  return new Map(
    Object.entries(releases).flatMap(([tag, files]) => {
      const [commit, folder] = [id(tag), id(`${tag} folder`)];
      const raw = `/raw.githubusercontent.com/argoproj/argo-cd/${commit}`;
      const blobs = Object.entries(files).map(([path, text]) => ({ path, type: "blob", sha: id(text) }));
      return [
        [`${api}/commits/${tag}`, commit],
        [`${api}/git/trees/${commit}`, listing([{ path: "resource_customizations", type: "tree", sha: folder }])],
        [`${api}/git/trees/${folder}?recursive=1`, listing(blobs)],
        [`${raw}/LICENSE`, "Apache License"],
        ...Object.entries(files).map(([path, text]) => [`${raw}/resource_customizations/${path}`, text]),
      ];
    }),
  );
}

/**
 * Sends all of a profile's requests for GitHub to a local server, for the length of the test `t`.
 * `requests` lists them. Set `refusal` to a status and headers to answer each with that, or
 * `intercept` to a function from a path to such a refusal, to "hang", or to nothing.
 */
export async function mockGitHub(t, context, releases) {
  const known = answers(releases);
  const github = { requests: [], refusal: null, intercept: () => null };
  const server = createServer((request, response) => {
    const refusal = github.refusal ?? github.intercept(request.url);
    if (refusal === "hang") return;
    const { status, headers } = refusal ?? { status: known.has(request.url) ? 200 : 404 };
    response.writeHead(status, {
      "access-control-allow-origin": "*",
      "access-control-expose-headers": "x-ratelimit-limit, x-ratelimit-remaining, x-ratelimit-reset",
      ...headers,
    });
    response.end(status === 200 ? known.get(request.url) : "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  await context.route(GITHUB, async (route) => {
    const request = route.request();
    github.requests.push({ url: request.url(), method: request.method(), headers: await request.allHeaders() });
    const url = request.url().replace("https://", `http://127.0.0.1:${server.address().port}/`);
    // One that hangs is cut off when the test ends.
    const response = await route.fetch({ url, timeout: 0 }).catch(() => null);
    if (response) await route.fulfill({ response });
  });
  return github;
}
