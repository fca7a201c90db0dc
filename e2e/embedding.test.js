// The page as a frame in another origin.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { chip, showCase } from "./support/cases.js";
import { host } from "./support/host.js";
import {
  button, clipboard, eventually, expectAccessible, expectText, expectVerdict, open, openTab, paste, profile, saying, site, textOf, visit, whole,
} from "./support/index.js";

const frameOn = (src, more = "") => `<iframe src="${src}" title="healthpad" width="600" height="400" ${more}></iframe>`;
const EXAMPLE = frameOn(`${site.url}?embed`);
const reader = (t, options) => profile(t, { mocked: new RegExp(`^${site.url}|^http://(localhost|127\\.0\\.0\\.1):\\d+/$`), ...options });
const tab = (embed, name) => embed.getByRole("tab", { name });

async function embedded(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  const embed = page.frameLocator("iframe").first();
  await eventually(async () => assert.notEqual(await embed.getByTestId("status").innerText(), "Starting…"));
  await whole(embed);
  return { page, embed };
}

async function copySnippet(page, label = "Copy embed code") {
  await button(page, label).click();
  await page.getByText("Embed code copied").waitFor();
  return clipboard(page);
}

test("an embed from Share shows the check, its cases and the verdict, and its link takes edits along", async (t) => {
  const author = await open(t);
  await showCase(author, "failed");
  await button(author, "Share").click();
  const context = await reader(t);
  const { page, embed } = await embedded(context, await host(t, await copySnippet(author)));
  await expectVerdict(embed, "Degraded", "The image widget:2.0 was not found");
  await expectText(embed.getByTestId("tally"), "5 pass");
  const frame = await page.locator("iframe").boundingBox();
  for (const part of [embed.locator(".editor").first(), chip(embed, "just-created"), embed.getByTestId("why"), embed.getByRole("link")]) {
    const { x, y, width, height } = await part.boundingBox();
    assert.ok(x + width <= frame.x + 600 && y + height <= frame.y + 400 && (await part.isVisible()), String(part));
  }

  await showCase(embed, "ready");
  await paste(embed, "Script", saying("edited"));
  await expectVerdict(embed, "Healthy", "edited");
  await expectText(embed.getByTestId("tally"), "5 fail");
  const [full] = await Promise.all([context.waitForEvent("page"), embed.getByRole("link", { name: "Open in healthpad" }).click()]);
  await expectVerdict(full, "Healthy", "edited");
  await button(full, "Share").waitFor();
  assert.ok(full.url().startsWith(`${site.url}#v1.`));
});

test("the embed code waits for a warning about secrets, and a name in it stays text", async (t) => {
  const author = await open(t);
  const kind = `a"><b id='x'>{{ &amp; }}`;
  await paste(author, "Resource", `kind: ${kind}\npassword: hunter2\n`);
  await button(author, "Share").click();
  await author.getByText("This may hold secrets").waitFor();
  const snippet = await copySnippet(author, "Copy embed code anyway");
  assert.doesNotMatch(snippet, /[{}]/);
  const { page, embed } = await embedded(await reader(t), await host(t, snippet));
  assert.equal(await page.locator("iframe").getAttribute("title"), `healthpad: ${kind}`);
  assert.equal(await page.locator("b").count(), 0);
  await tab(embed, "Resource").click();
  assert.match(await textOf(embed, "Resource"), /hunter2/);
});

test("an embed neither shows nor changes the visitor's saved work", async (t) => {
  const context = await reader(t);
  const own = await visit(context);
  await paste(own, "Script", saying("mine"));
  const saved = () => own.evaluate(() => JSON.stringify({ ...localStorage }));
  await eventually(async () => assert.match(await saved(), /mine/));
  const before = await saved();

  const { page, embed } = await embedded(context, await host(t, EXAMPLE, "127.0.0.1"));
  assert.equal(await embed.locator("body").evaluate(() => JSON.stringify({ ...localStorage })), before, "the storage is shared");
  await expectVerdict(embed, "Healthy", /replicas/);
  await paste(embed, "Script", saying("theirs"));
  await expectVerdict(embed, "Healthy", "theirs");
  await page.reload();
  await expectVerdict(embed, "Healthy", /replicas/);
  assert.equal(await saved(), before);
});

/** Makes each kind of storage throw, as when it is blocked, and notes who asked. */
function blockStorage() {
  window.asked = [];
  const kinds = [[window, ["localStorage", "sessionStorage", "indexedDB", "caches", "BroadcastChannel"]], [navigator, ["serviceWorker"]], [document, ["cookie"]]];
  for (const [owner, names] of kinds) {
    for (const name of names) {
      const get = () => {
        window.asked.push(name);
        throw new DOMException("blocked", "SecurityError");
      };
      Object.defineProperty(owner, name, { get });
    }
  }
}

test("an embed asks for no storage, and works where that is blocked, in a sandbox", async (t) => {
  const context = await reader(t, { serviceWorkers: "allow" });
  await context.addInitScript(blockStorage);
  await context.clock.install();
  const sandbox = /`(allow-scripts.*?)`/.exec(await readFile("docs/embedding.md", "utf8"))[1];
  const large = frameOn(`${site.url}?embed`, `sandbox="${sandbox}" style="width: 1100px; height: 600px"`);
  const { embed } = await embedded(context, await host(t, large));
  await embed.getByRole("separator").first().press("ArrowRight");
  await paste(embed, "Script", saying("blocked"));
  await expectText(embed.getByTestId("tally"), "5 fail");
  await openTab(embed, "Coverage");
  // Past the pauses after which the playground saves, and stores itself.
  await context.clock.runFor(5000);
  assert.deepEqual(await embed.locator("body").evaluate(() => window.asked), []);
  await expectText(embed.getByRole("alert"), "");

  const full = await visit(context);
  await context.clock.runFor(5000);
  const asked = new Set(await full.evaluate(() => window.asked));
  assert.ok(["localStorage", "indexedDB", "serviceWorker"].every((name) => asked.has(name)), "the playground does ask");
});

test("an embed below the fold takes no focus, and does not scroll its host", async (t) => {
  const { page, embed } = await embedded(await reader(t), await host(t, `<input autofocus><div style="height: 1000px"></div>${EXAMPLE}`));
  const place = () => page.evaluate(() => [scrollY, document.activeElement.tagName]);
  assert.deepEqual(await place(), [0, "INPUT"]);
  // A frame is painted, and so runs its cases, only once some of it is in view.
  await page.evaluate(() => scrollTo(0, 400));
  await expectText(embed.getByTestId("tally"), "5 pass");
  assert.deepEqual(await place(), [400, "INPUT"]);
});

test("an embed follows its host's light or dark, and else the system's", async (t) => {
  const isDark = (embed) => embed.locator("body").evaluate((body) => Number(/\d+/.exec(getComputedStyle(body).backgroundColor)) < 128);
  const { page, embed } = await embedded(await reader(t, { colorScheme: null }), await host(t, EXAMPLE));
  for (const scheme of ["dark", "light", "normal"]) {
    await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), scheme);
    await eventually(async () => assert.equal(await isDark(embed), scheme === "dark"));
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(async () => assert.ok(await isDark(embed)));
});

test("a stored embed address opens, and a cut one gives no verdict", async (t) => {
  const stored = `${site.url}?embed#v1.206.eNody0EKwjAQheF9TzHMOkR0ISXgGVy4LF1Mm7FG01Q6E0FC7m7r7vHzvYLCqiFNgq5Ug_cQeZtdhw-mqA8bM6Fpz73pUFnUk9KB7JfmiObU9n1tVta8JiggSpoFLoC3LG9Onj0amFmEJt6z6LKyh5AAwVpYhqfd3GjHJSfdCwLPw_aC2rxC8g6uH07NbhyUv3JwrM0PmP07cQ`;
  const page = await open(t, { url: stored, viewport: { width: 600, height: 400 } });
  await expectVerdict(page, "Suspended", "stored in 1 embed");
  assert.equal(await button(page, "Share").count(), 0);

  await page.goto(stored.slice(0, -20));
  await expectText(page.getByRole("alert"), /cut short/);
  await expectVerdict(page, "No verdict");
});

test("axe finds nothing in an embed, whose tabs and link share a line on a phone", async (t) => {
  const page = await open(t, { url: `${site.url}?embed`, viewport: { width: 320, height: 400 } });
  await expectText(page.getByTestId("tally"), "5 pass");
  await expectAccessible(page);
  const [last, link] = [await page.getByRole("tab").last().boundingBox(), await page.getByRole("link").boundingBox()];
  assert.ok(last.x + last.width <= link.x && link.x + link.width <= 320);
});

test("a long message leaves the status in view", async (t) => {
  const page = await open(t, { url: `${site.url}?embed`, viewport: { width: 600, height: 400 } });
  await paste(page, "Script", saying("long ".repeat(200)));
  await expectVerdict(page, "Healthy", /long/);
  const [status, verdict] = [await page.getByTestId("status").boundingBox(), await page.getByRole("region", { name: "Verdict" }).boundingBox()];
  assert.ok(status.y >= verdict.y && status.y + status.height <= verdict.y + verdict.height);
});
