import { XzReadableStream } from "xz-decompress";

/** A release's wasm is packed with xz, which takes a fifth less than the gzip of a static host. */
export async function download(url: string): Promise<WebAssembly.Module> {
  const failed = (cause: Error) => Promise.reject(new Error(`the download of ${url} failed (${cause.message})`));
  const { ok, status, body } = await fetch(url).catch(failed);
  if (!ok || !body) throw new Error(`the download of ${url} failed with status ${status}`);
  const wasm = url.endsWith(".xz") ? new XzReadableStream(body) : body;
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } })).catch(failed);
}
