// What the Rust build produces. scripts/bundle.js resolves these names.

interface WorkerFiles {
  script: string;
  wasm: string;
}

declare const WORKERS: Record<string, WorkerFiles>;
/** Null if the page is in one piece, as in an unoptimised build. */
declare const REST_WASM: string | null;

declare module "built/page.js" {
  export default function init(options: { module_or_path: Promise<WebAssembly.Module> }): Promise<WebAssembly.ModuleImports>;
}

declare module "built/worker.js" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function answer(job: string, request: Uint8Array): Uint8Array;
}
