// Keeps a whole release in one cache, and answers from it. See docs/hosting.md.
import { catalogsFolder, hosted, keepFirstCatalogs } from "./catalogs";

declare const self: ServiceWorkerGlobalScope;
/** From scripts/service-worker.js: the page's script, each file with its integrity hash, and the docs' pages. */
declare const RELEASE: { id: string; script: string; files: [name: string, integrity: string][]; docs: string[]; docsStyles: string };

const home = self.registration.scope;
// Other copies of healthpad may live under other paths of the same host.
const cachePrefix = `healthpad ${home} `;
const cacheName = cachePrefix + RELEASE.id;

/** Fails, and leaves the last release in charge, unless every file arrives as it was built. */
async function install(): Promise<void> {
  const page = await fetchPage(home, RELEASE.script);
  const cache = await caches.open(cacheName);
  await cache.addAll(RELEASE.files.map(([name, integrity]) => new Request(name, { integrity })));
  await Promise.all(RELEASE.docs.map(async (name) => cache.put(name, await fetchPage(name, RELEASE.docsStyles))));
  await cache.put(home, page);
  await keepFirstCatalogs().catch(() => undefined);
  await self.skipWaiting();
}

/** Hosts may add to HTML, so it has no fixed hash. It is known by a file of this release that it names. */
async function fetchPage(url: string, named: string): Promise<Response> {
  const page = await fetch(url, { cache: "reload" });
  if (!(await page.clone().text()).includes(named)) throw new Error(`${url} is not of this release`);
  // A browser refuses to show a stored answer that came by a redirect.
  return new Response(page.body, page);
}

async function respond(request: Request): Promise<Response> {
  const path = request.url.replace(/[?#].*/, "");
  if (request.url.startsWith(catalogsFolder)) return hosted(request);
  const isPage = path === home || path === `${home}index.html`;
  const stored = isPage ? home : path.replace(/\/$/, "/index.html");
  const own = await caches.match(stored, { cacheName, ignoreVary: true });
  // A tab that is still on an older release finds its workers in that release's cache.
  return own ?? (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

/** Other releases go once the only open tab runs this one. */
async function tidy(scriptOfTab: string): Promise<void> {
  const names = await caches.keys();
  const tabs = await self.clients.matchAll({ type: "window" });
  const { installing, waiting } = self.registration;
  if (!scriptOfTab.endsWith(RELEASE.script) || tabs.length > 1 || installing || waiting) return;
  const outdated = names.filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => event.waitUntil(tidy(event.data as string)));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(home)) event.respondWith(respond(request));
});
