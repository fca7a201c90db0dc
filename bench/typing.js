import { editor } from "../e2e/support/page.js";

const WARM_UP = 10;
const KEYSTROKES = 60;
/** A quick typist. It is no multiple of a frame, so keys land all over the frame. */
const PAUSE_MS = 113;
/** How much of that the key is down. */
const HELD_MS = 60;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/**
 * Types in the script, just before the text `inMessage`, which the verdict's message must show.
 * Gives the milliseconds from each key going down to the end of the frame that paints its verdict,
 * or whichever element `selector` names.
 */
export async function keystrokeTimes(page, inMessage, selector = "[data-testid=message]") {
  await editor(page, "Script").press("ControlOrMeta+f");
  await page.keyboard.type(inMessage);
  for (const key of ["Enter", "Escape", "ArrowLeft"]) await page.keyboard.press(key);
  const times = [];
  for (let count = 0; count < WARM_UP + KEYSTROKES; count++) {
    await page.evaluate(timeNextKey, selector);
    await page.keyboard.press(count % 2 ? "Backspace" : "x", { delay: HELD_MS });
    await page.waitForTimeout(PAUSE_MS - HELD_MS);
    times.push(await page.evaluate(() => window.painted));
  }
  return times.slice(WARM_UP);
}

function timeNextKey(selector) {
  window.painted = new Promise((resolve, reject) => {
    let pressed;
    setTimeout(() => reject(new Error("the key changed nothing")), 10_000);
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
    new MutationObserver((_, observer) => {
      observer.disconnect();
      // A message posted in a frame's callback arrives once that frame is painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - pressed);
      requestAnimationFrame(() => port2.postMessage(null));
    }).observe(document.querySelector(selector), { subtree: true, childList: true, characterData: true });
  });
}
