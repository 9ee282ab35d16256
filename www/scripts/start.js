// Starts the page's wasm, and gives it the few things that only this file knows.

const here = new URL(".", import.meta.url);

/**
 * @param {string} name
 * @returns {string} the address of one of this build's files
 */
const asset = (name) => new URL(name, here).href;

/**
 * A worker that raises "error" if it dies, even silently.
 * @param {string} kind
 * @returns {Worker}
 */
function spawnWorker(kind) {
  const name = `${kind} ${Math.random()}`;
  const worker = new Worker(asset("worker.js"), { type: "module", name });
  const died = () => worker.dispatchEvent(new ErrorEvent("error", { message: "it was ended" }));
  worker.addEventListener("message", () => navigator.locks?.request(name, died), { once: true });
  return worker;
}

/** @returns {Promise<string>} "hardware", "software" or "none" */
async function gpuAdapterKind() {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  if (!adapter) return "none";
  const { isFallbackAdapter, architecture, description } = adapter.info;
  return isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(architecture + description)
    ? "software"
    : "hardware";
}

/** @type {Promise<unknown> | undefined} */
let registration;

/** @returns {void} */
function keepForOffline() {
  // Without a service worker the app still works, only not offline.
  registration ??= navigator.serviceWorker?.register("./service-worker.js").catch(() => undefined);
}

Object.assign(globalThis, { pinnascope: { asset, spawnWorker, gpuAdapterKind, keepForOffline } });

try {
  const { default: start } = await import(asset("app.js"));
  await start();
} catch (error) {
  const status = document.getElementById("loading-text");
  if (status)
    status.textContent = `Pinnascope could not start (${error}). Reload the page, in a current browser.`;
}
