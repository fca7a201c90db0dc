/**
 * Puts a text on the clipboard once it is known, and tells whether that was allowed. Without a text, the
 * clipboard stays as it is. Call it within a click: Safari allows no later start, Firefox none after seconds.
 */
export async function copyWhenKnown(known: Promise<string | undefined>): Promise<boolean> {
  const blob = known.then((text) => (text === undefined ? Promise.reject(new Error("withheld")) : new Blob([text], { type: "text/plain" })));
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    // An older browser, or a page served over plain HTTP, which has no clipboard at all.
    const text = await known;
    return text !== undefined && !!navigator.clipboard && navigator.clipboard.writeText(text).then(() => true, () => false);
  }
}
