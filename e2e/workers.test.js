import assert from "node:assert/strict";
import { test } from "node:test";
import { strip } from "./support/cases.js";
import { button, editor, expectAccessible, expectText, expectVerdict, open, paste, profile, saying, site, visit } from "./support/index.js";
import { serve } from "./support/site.js";

const REST = /\/(rest|extras)-/;
const verdictWorker = (page) => page.workers().find((worker) => worker.url().includes("verdict"));
/** Too long a run for the page's own thread. */
const forTheWorker = (message) => `for i = 1, 200000 do end ${saying(message)}`;

test("the page's first half is the only wasm before the first verdict", async (t) => {
  const context = await profile(t);
  await context.addInitScript(() => {
    window.early = [];
    const { fetch } = window;
    window.fetch = (url) => {
      const status = document.querySelector("[data-testid=status]")?.textContent;
      if (status !== "Healthy") window.early.push(url.split("-")[0]);
      return fetch(url);
    };
  });
  const analysis = context.waitForEvent("request", (request) => /analysis-.*wasm/.test(request.url()));
  const page = await visit(context);
  await analysis;
  assert.deepEqual(await page.evaluate(() => window.early.sort()), ["page"]);
});

test("a worker that crashes is replaced unnoticed", async (t) => {
  const page = await open(t);
  const worker = verdictWorker(page);
  await worker.evaluate(() => {
    Uint8Array.prototype.set = () => {
      throw new Error("a fault");
    };
  });
  const ended = worker.waitForEvent("close");
  await paste(page, "Script", forTheWorker("still here"));
  await expectVerdict(page, "Healthy", "still here");
  await ended;
});

test("an engine that cannot be fetched is named, and tried again on the next edit", async (t) => {
  const context = await profile(t);
  await context.route(/verdict-.*js/, (route) => route.fulfill({ status: 503 }));
  const page = await visit(context);
  await expectVerdict(page, "No verdict", /download of the verdict worker failed/);
  await context.unrouteAll();
  await paste(page, "Script", forTheWorker("back"));
  await expectVerdict(page, "Healthy", "back");
});

test("a quick script is judged on the page's own thread, and a longer one is not", async (t) => {
  const context = await profile(t);
  // A slow machine would make the page leave every key to the worker.
  await context.clock.setFixedTime(Date.now());
  const page = await visit(context);
  await verdictWorker(page).evaluate(() => void (self.postMessage = () => {}));
  await paste(page, "Script", saying("at a glance"));
  await expectVerdict(page, "Healthy", "at a glance");
  await paste(page, "Script", forTheWorker("never heard"));
  await page.getByText("Still running…").waitFor();
});

test("before the rest of the page arrives, it edits, undoes and judges, and nothing is lost after", async (t) => {
  const context = await profile(t);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await context.route(REST, (route) => released.then(() => route.continue()));
  const page = await context.newPage();
  await page.goto(site.url);
  await expectVerdict(page, "Healthy");
  await paste(page, "Script", "return obj.a.b");
  await paste(page, "Script", forTheWorker("early"));
  await expectVerdict(page, "Healthy", "early");
  await editor(page, "Script").press("ControlOrMeta+z");
  await expectVerdict(page, "Unknown");
  await button(page, "Workspaces").click();

  release();
  await expectText(page.getByRole("region", { name: "Workspaces" }), /Widget[^]*obj\.a\.b/);
  await page.locator(".cm-lintRange-error").first().waitFor();
  await expectText(page.getByTestId("tally"), /fail/);
});

test("a rest of the page that cannot be fetched is named, and a reload brings it", async (t) => {
  const context = await profile(t);
  await context.route(REST, (route) => route.abort());
  const page = await context.newPage();
  await page.goto(site.url);
  await page.getByText(/Warnings, cases, tabs and menus are missing/).waitFor();
  await paste(page, "Script", saying("kept"));
  await expectVerdict(page, "Healthy", "kept");
  await expectAccessible(page);

  await context.unrouteAll();
  await button(page, "Reload").click();
  await strip(page).waitFor();
  await expectVerdict(page, "Healthy", "kept");
});

for (const [part, file] of [["wasm", /analysis-.*wasm/], ["script", /analysis-.*js/]]) {
  test(`a worker whose ${part} cannot be fetched is named wherever it is missed, and can be tried again`, async (t) => {
    const context = await profile(t);
    await context.route(file, (route) => route.abort());
    const page = await visit(context);
    await expectText(page.getByTestId("warning"), /Findings, cases.*missing: the download of .*analysis.* failed/);
    await expectText(strip(page), /could not be run/);
    await button(page, "Draft").click();
    await expectText(page.getByRole("alert"), /No draft was made: the download .* failed.*try again/);
    await expectAccessible(page);

    await context.unrouteAll();
    await button(page, "Try again").click();
    await expectText(page.getByTestId("tally"), /pass/);
    await button(page, "Try again").waitFor({ state: "detached" });
    await button(page, "Draft").click();
    await expectText(page.getByRole("alert"), /Drafted a script/);
  });
}

test("the security policy stops a request to another origin", async (t) => {
  const elsewhere = await serve();
  t.after(() => elsewhere.close());
  const page = await open(t, { mocked: /127\.0\.0\.1/, refusals: true });
  const outcome = await page.evaluate((url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "stopped"), elsewhere.url);
  assert.equal(outcome, "stopped");
});
