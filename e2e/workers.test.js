import assert from "node:assert/strict";
import { test } from "node:test";
import { strip } from "./support/cases.js";
import { button, expectAccessible, expectText, expectVerdict, open, paste, profile, saying, visit } from "./support/index.js";
import { serve } from "./support/site.js";

test("the page and the verdict worker are the only wasm before the first verdict", async (t) => {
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
  assert.deepEqual(await page.evaluate(() => window.early.sort()), ["page", "verdict"]);
});

test("a worker that crashes is replaced unnoticed", async (t) => {
  const page = await open(t);
  const worker = page.workers().find((worker) => worker.url().includes("verdict"));
  await worker.evaluate(() => {
    Uint8Array.prototype.set = () => {
      throw new Error("a fault");
    };
  });
  const ended = worker.waitForEvent("close");
  await paste(page, "Script", saying("still here"));
  await expectVerdict(page, "Healthy", "still here");
  await ended;
});

test("an engine that cannot be fetched is named, and tried again on the next edit", async (t) => {
  const context = await profile(t);
  await context.route(/verdict-.*wasm/, (route) => route.fulfill({ status: 503 }));
  const page = await visit(context);
  await expectVerdict(page, "No verdict", /status 503/);
  await context.unrouteAll();
  await paste(page, "Script", saying("back"));
  await expectVerdict(page, "Healthy", "back");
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
