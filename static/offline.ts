// The worker that served this page, if one did. Any other that takes over holds a newer release.
let servedBy: ServiceWorker | null = null;
try {
  // An embed leaves service workers alone.
  if (window === top) servedBy = navigator.serviceWorker.controller;
} catch {
  // Plain HTTP and sandboxed frames have no service workers. The page then needs the network.
}

/** Starts the service worker. Calls back once the site is stored, and when a newer release is. */
export function keepOffline(onStored: (isNewer: boolean) => void): void {
  register(onStored).catch(() => undefined);
}

async function register(onStored: (isNewer: boolean) => void): Promise<void> {
  const workers = navigator.serviceWorker;
  const registration = await workers.register("service-worker.js");
  await workers.ready;
  servedBy ??= registration.active;
  const report = (): void => onStored(registration.active !== servedBy);
  workers.addEventListener("controllerchange", report);
  report();
  registration.active?.postMessage(import.meta.url);
}
