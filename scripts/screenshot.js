// Redraws the README's picture from dist/.
import { expectVerdict, openExample } from "../e2e/support/page.js";
import { AS_BUILT, launch, serve } from "../e2e/support/site.js";

const site = await serve("dist", AS_BUILT);
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 820 }, deviceScaleFactor: 1.5 });
  await page.goto(site.url);
  await openExample(page, "Widget", "failed");
  await expectVerdict(page, "Degraded");
  await page.getByText("Works offline.").waitFor();
  await page.screenshot({ path: "docs/screenshot.png" });
} finally {
  await browser.close();
  site.close();
}
