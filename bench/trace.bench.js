import { expectVerdict, openTab, paste } from "../e2e/support/page.js";
import { SCRIPT, cloneSet } from "./resources.js";
import { keystrokeTimes, percentile } from "./typing.js";

/** Every verdict is traced. The open tab also draws that trace. */
export default async function trace({ open }) {
  const rows = [];
  for (const tab of ["closed", "open"]) {
    const page = await open();
    await paste(page, "Script", SCRIPT);
    await paste(page, "Resource", cloneSet(20_000));
    await expectVerdict(page, "Progressing", /pods updated and available/);
    if (tab === "open") await openTab(page, "Trace");
    const times = await keystrokeTimes(page, "pods updated and available");
    const letters = await keystrokeTimes(page, "pods updated and available", ".cm-content");
    const [verdict, letter] = [percentile(times, 0.5), percentile(letters, 0.5)];
    // The page leaves a text with an alias to the worker, so here the letter waits for no verdict.
    await paste(page, "Resource", `${cloneSet(20_000)}one: &shared 1\nother: *shared\n`);
    const unhindered = await keystrokeTimes(page, "pods updated and available", ".cm-content");
    rows.push(
      { name: `Keystroke, 20 kB resource, Trace tab ${tab}, median`, value: verdict, unit: "ms", budget: 16 },
      { name: "  95th percentile", value: percentile(times, 0.95), unit: "ms", budget: 50 },
      { name: "  to the painted letter alone, median", value: letter, unit: "ms" },
      { name: "  the verdict's time over the letter's", value: (100 * verdict) / letter, unit: "%", budget: 125 },
      { name: "  to a letter that waits for no verdict, median", value: percentile(unhindered, 0.5), unit: "ms" },
    );
    await page.close();
  }
  return rows;
}
