// Sends the requests of a download from GitHub, and keeps what came. crates/catalog/src/github.rs decides the rest.
import { clear, createStore, get, set } from "idb-keyval";

interface Wanted {
  url: string;
  accept: string;
  key: string | null;
}

type Reply =
  | { kind: "answered"; status: number; headers: Record<string, string>; body: string }
  | { kind: "withheld" }
  | { kind: "unanswered"; cause: string };

const AT_ONCE = 4;
const TIMEOUT_SECONDS = 30;
const RETRY_PAUSES_MS = [500, 2000];

const store = createStore("healthpad-downloads", "answers");
/** For a browser whose storage is full or blocked. */
const unstored = new Map<string, string>();

/** Takes and gives JSON. It stops at the first failure, which is among the replies, and rejects once cancelled. */
export async function fetchAll(requests: string, signal: AbortSignal, onProgress: (done: number, of: number) => void): Promise<string> {
  const waiting = JSON.parse(requests) as Wanted[];
  const [all, replies] = [waiting.length, new Map<string, Reply>()];
  async function work(): Promise<void> {
    for (let next; (next = waiting.shift()); ) {
      const reply = await keptOrSent(next, signal);
      signal.throwIfAborted();
      replies.set(next.url, reply);
      if (!isWhole(reply)) waiting.length = 0;
      if (all > 1) onProgress(replies.size, all);
    }
  }
  await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  signal.throwIfAborted();
  return JSON.stringify(Object.fromEntries(replies));
}

export function forgetDownloads(): void {
  unstored.clear();
  clear(store).catch(() => undefined);
}

async function keptOrSent(wanted: Wanted, signal: AbortSignal): Promise<Reply> {
  const { key } = wanted;
  const body = key ? (unstored.get(key) ?? (await get<string>(key, store).catch(() => undefined))) : undefined;
  if (body !== undefined) return { kind: "answered", status: 200, headers: {}, body };
  let reply = await send(wanted, signal);
  for (const pause of RETRY_PAUSES_MS) {
    // Asking again would only prolong a rate limit.
    const mayPass = reply.kind === "unanswered" || (reply.kind === "answered" && reply.status >= 500);
    if (!mayPass || signal.aborted) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
    reply = await send(wanted, signal);
  }
  // A web page is what a proxy sends in the file's place.
  if (key && isWhole(reply) && !reply.headers["content-type"]?.includes("html")) {
    const { body } = reply;
    await set(key, body, store).catch(() => unstored.set(key, body));
  }
  return reply;
}

/** `Accept` is the only header, so the browser sends no preflight request. */
async function send({ url, accept }: Wanted, cancel: AbortSignal): Promise<Reply> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]);
  const options = { headers: { accept }, credentials: "omit", referrerPolicy: "no-referrer", signal } as const;
  const read = async (response: Response): Promise<Reply> => {
    return { kind: "answered", status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  };
  const readable = () => fetch(url, options).catch(() => undefined);
  try {
    let response = await readable();
    if (!response) {
      // A refusal without CORS headers fails just as no answer does. This request fails only for the latter.
      await fetch(url, { ...options, mode: "no-cors" });
      // The connection may also have come back just now.
      response = await readable();
    }
    signal.throwIfAborted();
    return response ? await read(response) : { kind: "withheld" };
  } catch (error) {
    return { kind: "unanswered", cause: signal.aborted ? `nothing came for ${TIMEOUT_SECONDS} seconds` : (error as Error).message };
  }
}

function isWhole(reply: Reply): reply is Reply & { kind: "answered"; status: 200 } {
  return reply.kind === "answered" && reply.status === 200;
}
