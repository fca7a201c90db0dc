// Importing this gives a test file a server and a browser for as long as it runs.
import assert from "node:assert/strict";
import { after } from "node:test";
import AxeBuilder from "@axe-core/playwright";
import { PATIENCE_MS, button, eventually, paste, whole } from "./page.js";
import { FIREFOX, launch, serve } from "./site.js";

export * from "./page.js";

export const site = await serve();
const browser = await launch();
after(async () => {
  await browser.close();
  site.close();
});

/**
 * A fresh browser profile, with Playwright's options, that lasts for the test `t`.
 * The test fails if the page throws, breaks its security policy, or asks any other site for anything.
 */
export async function profile(t, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions: FIREFOX ? [] : ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  if (!options.refusals) context.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => {
    const home = new URL(context.pages()[0]?.url() ?? site.url).origin;
    const isAway = !request.isNavigationRequest() && new URL(request.url()).origin !== home;
    if (isAway && !options.mocked?.test(request.url())) faults.push(`a request to ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

/** Opens a tab in a profile, and waits for its first verdict and the rest of the page. */
export async function visit(context, url = site.url) {
  const page = await context.newPage();
  await page.goto(url);
  await eventually(async () => assert.notEqual(await page.getByTestId("status").innerText(), "Starting…"));
  await whole(page);
  return page;
}

/** The playground, or the link `url`, in a fresh profile. */
export async function open(t, { url, ...options } = {}) {
  return visit(await profile(t, options), url);
}

/** A new workspace with a script and a resource. */
export async function openNew(t, script, resource, options) {
  const page = await open(t, options);
  await button(page, "New").click();
  await paste(page, "Script", script);
  await paste(page, "Resource", resource);
  return page;
}

// Firefox's driver sends no touch, and never counts two clicks as a double one, on any page.
export const tap = (locator) => (FIREFOX ? locator.click() : locator.tap());
export const doubleClick = (locator) => (FIREFOX ? locator.dispatchEvent("dblclick") : locator.dblclick());

/** Checks the page as it is with axe, in both themes. */
export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${colorScheme}, ${id}: ${node.html}`));
    assert.deepEqual(found, []);
  }
}
