// The system's WebKit, by plain WebDriver: Playwright drives only its own build.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { eventually } from "../support/page.js";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export async function launchWebKit() {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  await once(driver, "spawn").catch(() => Promise.reject(new Error("WebKitWebDriver is missing. On Debian, install webkit2gtk-driver.")));
  process.on("exit", () => driver.kill());
  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await eventually(() => send("GET", "/status"));
  const session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  const post = (path, body = {}) => send("POST", session + path, body);
  const find = async (value) => Object.values(await post("/element", { using: value.startsWith("//") ? "xpath" : "css selector", value }))[0];
  await post("/window/rect", { width: 1280, height: 900 });
  return {
    async goto(url) {
      await post("/url", { url: "about:blank" });
      await post("/url", { url });
    },
    enterFrame: () => post("/frame", { id: 0 }),
    run: (action, ...args) => post("/execute/sync", { script: `return (${action})(...arguments)`, args }),
    click: (selector) => eventually(async () => post(`/element/${await find(selector)}/click`)),
    press: (keys) => post("/actions", { actions: [{ type: "key", id: "keys", actions: keys }] }),
    async close() {
      await send("DELETE", session).finally(() => driver.kill());
    },
  };
}
