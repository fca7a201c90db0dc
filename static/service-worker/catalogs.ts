// Keeps the catalogues that the page has used. They are no part of a release, as the site's owner may
// change them, so the network comes first.

declare const self: ServiceWorkerGlobalScope;

interface Index {
  files?: string[];
  releases?: { scripts: string }[];
}

export const catalogsFolder = `${self.registration.scope}catalogs/`;
const cacheName = `healthpad-catalogs ${self.registration.scope}`;

export async function hosted(request: Request): Promise<Response> {
  try {
    const response = await fetch(request);
    // A full disk must not cost the page its answer.
    if (response.ok) await keep(request, response.clone()).catch(() => undefined);
    return response;
  } catch {
    return (await caches.match(request, { cacheName, ignoreVary: true })) ?? Response.error();
  }
}

async function keep(request: Request, response: Response): Promise<void> {
  await (await caches.open(cacheName)).put(request, response);
}

/**
 * A first visit fetches catalogues before there is a service worker to see it. This takes the scripts
 * that the page opens on, and any other file that the browser still has. It drops those no longer listed.
 */
export async function keepFirstCatalogs(): Promise<void> {
  const index = new Request(`${catalogsFolder}index.json`);
  const { files = [], releases = [] } = (await (await hosted(index)).json()) as Index;
  const requests = [...releases.map(({ scripts }) => scripts), ...files].map((file, place) => {
    const cache = place === 0 && releases.length > 0 ? "default" : "only-if-cached";
    return new Request(catalogsFolder + file, { cache, mode: "same-origin" });
  });
  await Promise.all(requests.map(hosted));
  const listed = new Set([index, ...requests].map(({ url }) => url));
  const cache = await caches.open(cacheName);
  const unlisted = (await cache.keys()).filter(({ url }) => !listed.has(url));
  await Promise.all(unlisted.map((request) => cache.delete(request)));
}
