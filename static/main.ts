import init from "built/page.js";
import { buildOn } from "./rest";
import { compile } from "./worker/start";

// The page and its verdict worker run the same wasm.
const started = init({ module_or_path: compile("verdict") });
buildOn(started);
started.catch((error: unknown) => {
  const loading = document.querySelector(".loading");
  if (loading) loading.textContent = `healthpad could not start. Try reloading. (${String(error)})`;
});
