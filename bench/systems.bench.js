import { expectVerdict, openExample } from "../e2e/support/page.js";
import { keystrokeTimes, percentile } from "./typing.js";

/** An example and its verdict, where to type in its check, and what that changes on the page. */
const SYSTEMS = [
  ["Eno", "Database", "no-backup-yet", "Not ready", "backup: ", "message"],
  ["OCM", "Storefront", "api-absent", "Available=False, Ready=True", "All replicas", "message"],
  ["Flux", "Backup", "completed", "Current", "Completed'", "status"],
];

export default async function systems({ open }) {
  const rows = [];
  for (const [system, kind, state, status, before, testId] of SYSTEMS) {
    const page = await open();
    await openExample(page, kind, state);
    await expectVerdict(page, status);
    const times = await keystrokeTimes(page, before, `[data-testid=${testId}]`);
    await page.close();
    rows.push(
      { name: `Keystroke to painted verdict in ${system}, median`, value: percentile(times, 0.5), unit: "ms", budget: 16 },
      { name: "  95th percentile", value: percentile(times, 0.95), unit: "ms" },
    );
  }
  return rows;
}
