// The list of cases.
import assert from "node:assert/strict";
import { button, eventually } from "./page.js";

export const strip = (page) => page.getByRole("region", { name: "Cases" });
export const chip = (page, name) => strip(page).getByRole("button", { name: new RegExp(`^${name}:`) });

/** Waits until the chips read like `ready: Healthy, passes`. */
export function expectCases(page, ...labels) {
  const chips = strip(page).getByRole("listitem").getByRole("button");
  return eventually(async () => assert.deepEqual(await chips.evaluateAll((all) => all.map((one) => one.ariaLabel)), labels));
}

/** Clicks an entry of the menu of the case on show, and leaves the menu closed. */
export async function editCase(page, command, name) {
  await button(page, "Edit this case").click();
  if (name !== undefined) await page.getByLabel("Case name").fill(name);
  await button(page, command).click();
  await page.keyboard.press("Escape");
}

export async function showCase(page, name) {
  await chip(page, name).click();
  await eventually(async () => assert.equal(await chip(page, name).getAttribute("aria-current"), "true"));
}
