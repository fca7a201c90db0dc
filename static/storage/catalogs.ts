// Catalogues in IndexedDB, since they are too large for localStorage.
import { createStore, del, entries, set } from "idb-keyval";

const store = createStore("healthpad-catalogs", "catalogs");

export async function keep(name: string, text: string): Promise<void> {
  await set(name, text, store);
}

export async function forget(name: string): Promise<void> {
  await del(name, store);
}

export async function kept(): Promise<string[]> {
  return (await entries<string, string>(store)).map(([, text]) => text);
}
