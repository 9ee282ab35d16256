// Hands files and one command to the built page, and writes out what comes back.

import { createWriteStream, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { launch } from "./browser.js";
import { oneFile, sofaFilesIn } from "./paths.js";
import { SITE, serve } from "./server.js";

/**
 * @typedef {object} Job
 * @property {string} command
 * @property {string[]} paths
 * @property {string} out
 * @property {string[]} [tests] paths that are only scored
 * @property {string[]} [documents] a model, a study or a recipe
 * @property {Record<string, unknown>} [options] as in `src/bin/app/batch/options.rs`
 * @property {(line: string) => void} [log]
 * @property {(page: import("playwright-core").Page) => Promise<void> | void} [watch] sees the page before the job starts
 */

/**
 * Receives the page's output. A file appears under its name only once it is whole.
 * @param {string} out
 * @param {string} secret keeps other programs on this machine from writing
 * @returns {import("./server.js").Handler}
 */
function receiver(out, secret) {
  return (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    if (pathname !== `/${secret}`) return void response.writeHead(404).end();
    const file = join(out, searchParams.get("name") ?? "");
    const partial = `${file}.${secret}.part`;
    mkdirSync(dirname(file), { recursive: true });
    pipeline(request, createWriteStream(partial, { flags: "a" }))
      .then(() => searchParams.has("more") || renameSync(partial, file))
      .then(
        () => response.end(),
        (error) => response.writeHead(500).end(String(error)),
      );
  };
}

/**
 * @param {Job} job
 * @returns {Promise<void>} rejects with the page's message if the job could not run
 */
export async function runBatch({
  command,
  paths,
  out,
  tests = [],
  documents = [],
  options = {},
  log = () => {},
  watch,
}) {
  if (!existsSync(join(SITE, "index.html")))
    throw new Error("The site is not built: run scripts/build first.");
  const runs = join(out, "runs");
  const finished =
    command === "study" && existsSync(runs)
      ? readdirSync(runs).filter((name) => !name.endsWith(".part"))
      : [];
  const inputs = [
    ...paths.flatMap(sofaFilesIn).map((file) => ({ ...file, part: "data" })),
    ...tests.flatMap((path, test) => sofaFilesIn(path).map((file) => ({ ...file, part: { test } }))),
    ...documents.map((path) => ({ ...oneFile(path), part: "document" })),
    ...finished.map((name) => ({ disk: join(runs, name), path: `runs/${name}`, part: "finished" })),
  ];
  mkdirSync(out, { recursive: true });

  const secret = crypto.randomUUID();
  const server = await serve({ prefix: "/site/", otherwise: receiver(out, secret) });
  let browser;
  try {
    browser = await launch();
    const page = await browser.newPage();
    await page.exposeFunction("log", log);
    await watch?.(page);
    await page.goto(`${server.url}#batch`);
    const picker = page.locator("#batch-files");
    await picker.waitFor({ timeout: 120_000 });
    await picker.setInputFiles(
      inputs.map((input) => input.disk),
      { timeout: 0 },
    );
    const described = {
      ...options,
      command,
      tests,
      inputs: inputs.map(({ path, part }) => ({ path, part })),
    };
    const failure = await page.evaluate(
      ([json, address]) => {
        /** @type {(name: string, body: Blob, more: boolean) => Promise<void>} */
        const write = async (name, body, more) => {
          const response = await fetch(`${address}?name=${encodeURIComponent(name)}${more ? "&more" : ""}`, {
            method: "POST",
            body,
          });
          if (!response.ok) throw new Error(await response.text());
        };
        return Reflect.get(globalThis, "pinnascopeBatch")(json, write, Reflect.get(globalThis, "log"));
      },
      [JSON.stringify(described), `/${secret}`],
    );
    if (failure) throw new Error(failure);
  } finally {
    await browser?.close();
    server.close();
  }
}
