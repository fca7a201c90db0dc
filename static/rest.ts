// What the page fetches just after its first verdict. src/later.rs asks for it.
import { addExtras } from "./editor/editor";
import { download } from "./worker/download";

let first: Promise<WebAssembly.ModuleImports>;

/** Takes the exports of the page's wasm, which the rest builds on. */
export function buildOn(exports: Promise<WebAssembly.ModuleImports>): void {
  first = exports;
}

/** Gives the cause if it fails. */
export async function loadRest(): Promise<string | undefined> {
  try {
    const [extras, rest] = await Promise.all([import("./editor/extras"), REST_WASM && download(REST_WASM)]);
    // This fills the gaps in the first wasm's table and memory.
    if (rest) await WebAssembly.instantiate(rest, { primary: await first });
    addExtras(extras);
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}
