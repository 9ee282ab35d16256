// The command line of scripts/batch. docs/batch.md describes it.

import { parseArgs } from "node:util";
import { runBatch } from "./batch.js";

const USAGE = `Usage:
  scripts/batch inspect PATH... --out DIR
  scripts/batch train   PATH... --out DIR [--preset P | --recipe FILE] [--test PATH]... [--seed N]
                        [--epochs N] [--device D] [--no-dummy-heads]
  scripts/batch explain PATH... --out DIR [--model FILE] [--method M] [--device D]
  scripts/batch check   PATH... --out DIR [--model FILE] [--method M] [--check C]... [--device D]
  scripts/batch design  PATH... --out DIR [--preset P] [--seed N] [--epochs N]
  scripts/batch study   STUDY.json PATH... --out DIR [--shard I/N] [--method M] [--device D]

PATH is a SOFA file, a folder or a zip. See docs/batch.md.`;

/** @type {Record<string, string[]>} */
const ALLOWED = {
  inspect: [],
  train: ["preset", "recipe", "test", "seed", "epochs", "device", "no-dummy-heads"],
  explain: ["model", "method", "device"],
  check: ["model", "method", "check", "device"],
  design: ["preset", "seed", "epochs"],
  study: ["shard", "method", "device"],
};

/**
 * @param {string} name
 * @param {string | undefined} text
 * @returns {number | undefined}
 */
function wholeNumber(name, text) {
  if (text !== undefined && !/^\d{1,15}$/.test(text))
    throw new Error(`--${name} needs a whole number, not "${text}".`);
  return text === undefined ? undefined : Number(text);
}

/** @returns {Promise<void>} */
async function main() {
  const [text, texts, flag] = /** @type {const} */ ([
    { type: "string" },
    { type: "string", multiple: true },
    { type: "boolean" },
  ]);
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      ...{
        out: text,
        preset: text,
        recipe: text,
        seed: text,
        epochs: text,
        device: text,
        model: text,
        method: text,
      },
      ...{ shard: text, test: texts, check: texts, "no-dummy-heads": flag, help: flag },
    },
  });
  if (values.help) return console.log(USAGE);
  const [command = "", ...paths] = positionals;
  const documents = [command === "study" ? paths.shift() : undefined, values.model, values.recipe].filter(
    (path) => path !== undefined,
  );
  const allowed = ALLOWED[command];
  if (!allowed || !values.out || paths.length === 0) throw new Error(USAGE);
  const stray = Object.keys(values).find((name) => name !== "out" && !allowed.includes(name));
  if (stray) throw new Error(`${command} takes no --${stray}.\n\n${USAGE}`);
  if (values.preset && values.recipe) throw new Error("Give --preset or --recipe, not both.");

  const options = {
    preset: values.preset,
    device: values.device,
    method: values.method,
    checks: values.check,
    seed: wholeNumber("seed", values.seed),
    epochs: wholeNumber("epochs", values.epochs),
    shard: values.shard?.split("/").map((part) => wholeNumber("shard", part)),
    no_dummy_heads: values["no-dummy-heads"],
  };
  // File names are users' text, and must not steer the terminal.
  const log = (/** @type {string} */ line) => console.error(line.replace(/\p{Cc}/gu, " "));
  await runBatch({ command, paths, out: values.out, tests: values.test, documents, options, log });
}

main().catch((error) => {
  const message = error.code === "ENOENT" ? `${error.path} does not exist.` : error.message;
  console.error(message.replace(/[^\P{Cc}\n]/gu, " "));
  process.exitCode = 1;
});
