// The memory of one tab, with its workers, over a long spell of editing.
import { editor } from "../e2e/support/page.js";
import { tabMemory } from "./tab-memory.js";

const ROUNDS = Number(process.env.ROUNDS ?? 8);
const EDITS_PER_ROUND = 5000;

export default async function memory({ open }) {
  const page = await open();
  const tab = await page.context().newCDPSession(page);
  await editor(page, "Script").press("ControlOrMeta+End");
  await page.keyboard.type("-- ");
  const sizes = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (let edit = 0; edit < EDITS_PER_ROUND; edit++) await page.keyboard.press(edit % 20 < 10 ? `${edit % 10}` : "Backspace");
    await page.waitForTimeout(1000);
    await tab.send("HeapProfiler.collectGarbage");
    sizes.push((await tabMemory(page)).now);
  }
  // The browser frees memory when it likes, so single readings swing by a twentieth.
  const [early, late] = [sizes.slice(0, ROUNDS / 2), sizes.slice(ROUNDS / 2)].map((half) => Math.max(...half));
  return [
    { name: "Growth of the tab's largest size, first to second half", value: (late / early - 1) * 100, unit: "%", budget: 10 },
    ...sizes.map((value, round) => ({ name: `  after ${(round + 1) * EDITS_PER_ROUND} edits`, value, unit: "MB" })),
  ];
}
