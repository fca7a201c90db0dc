import { readFileSync } from "node:fs";

/** The resident megabytes of a page's process with its workers: now, and at their peak. Linux only. */
export async function tabMemory(page) {
  const browser = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
  const reports = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  const largest = (field) => Math.max(...reports.map((report) => report.match(`${field}:\\s*(\\d+)`)[1] / 1000));
  return { now: largest("VmRSS"), peak: largest("VmHWM") };
}
