// Someone else's site, with an embed in it.
import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Serves a page around some HTML, and returns its address. The name `localhost` makes healthpad a third party there,
 * and `127.0.0.1` only another origin, which shares the storage of a visit to healthpad itself.
 */
export async function host(t, html, name = "localhost") {
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Blog</title><link rel="icon" href="data:,"><main><h1>Blog</h1>${html}</main>`;
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(page));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://${name}:${server.address().port}/`;
}
