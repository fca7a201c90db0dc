// Inside a worker. Its first message is its compiled wasm, and every later one is a job.
import init, { answer } from "built/worker.js";

/** `Reply` in src/scheduler/worker.rs reads these. */
function reply(kind: "ready" | "answer" | "crashed", content?: Uint8Array | string): void {
  postMessage([kind, content]);
}

async function handle(message: WebAssembly.Module | Error | [job: string, request: Uint8Array]): Promise<void> {
  if (message instanceof Error) throw message;
  if (Array.isArray(message)) return reply("answer", answer(message[0], message[1]));
  await init({ module_or_path: message });
  reply("ready");
}

addEventListener("message", ({ data }) => {
  handle(data).catch((error: unknown) => reply("crashed", error instanceof Error ? error.message : String(error)));
});
