// From an edit in Helm values to its diagnostics, through the language server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { HEALTHPAD, quantile, scratch } from "./command.js";
import { readyCheck } from "./resources.js";

const EDITS = 41;

/**
 * No two are alike, so that none is linted for another.
 * @param {number} number
 * @param {string} status
 */
const script = (number, status) => readyCheck({ status, waiting: `Waiting for Kind${number}` });

/**
 * @param {number} checks
 * @param {string} status What the check in the middle returns.
 */
function values(checks, status) {
  const entries = Array.from({ length: checks }, (_, number) => {
    const block = script(number, number === checks / 2 ? status : "Healthy").replaceAll(/^/gm, "      ");
    return `    resource.customizations.health.example.com_Kind${number}: |\n${block}\n`;
  });
  return `configs:\n  cm:\n${entries.join("")}`;
}

/** @param {AsyncIterable<Buffer>} output */
async function* messages(output) {
  let rest = Buffer.alloc(0);
  for await (const chunk of output) {
    rest = Buffer.concat([rest, chunk]);
    for (let head; (head = /^Content-Length: (\d+)\r\n\r\n/.exec(rest.toString("latin1", 0, 40))); ) {
      const end = head[0].length + Number(head[1]);
      if (rest.length < end) break;
      yield JSON.parse(rest.toString("utf8", head[0].length, end));
      rest = rest.subarray(end);
    }
  }
}

/**
 * The median milliseconds. Each edit makes a new mistake, and fails unless that is what is found.
 * @param {number} checks
 */
async function editing(checks) {
  const uri = pathToFileURL(scratch(`lsp-${checks}/values.yaml`, "")).href;
  const server = spawn(HEALTHPAD, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const received = messages(server.stdout);
  /** @param {object} message */
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  try {
    send({ id: 1, method: "initialize", params: { capabilities: {} } });
    await received.next();
    send({ method: "initialized", params: {} });
    const textDocument = { uri, languageId: "yaml", version: 0, text: values(checks, "Healthy") };
    send({ method: "textDocument/didOpen", params: { textDocument } });
    await received.next();

    const times = [];
    for (let version = 1; version <= EDITS; version++) {
      const status = `Fine${version}`;
      const contentChanges = [{ text: values(checks, status) }];
      const start = performance.now();
      send({ method: "textDocument/didChange", params: { textDocument: { uri, version }, contentChanges } });
      const { params } = (await received.next()).value;
      times.push(performance.now() - start);
      if (params.diagnostics.length !== 1 || !params.diagnostics[0].message.includes(status)) {
        throw new Error(`Edit ${version} got ${JSON.stringify(params)}`);
      }
    }
    return quantile(times, 0.5);
  } finally {
    server.stdin.end();
    await once(server, "exit");
  }
}

export default async function lsp() {
  const [small, large] = [await editing(100), await editing(1000)];
  return [
    { name: "lsp: from an edit to its diagnostics, in 100 checks", value: small, unit: "ms", budget: 50 },
    { name: "  1,000 checks against 100", value: large / small, unit: "×", budget: 12 },
  ];
}
