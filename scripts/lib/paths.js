// Finding the files that a path on the command line stands for.

import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";

/** @typedef {{disk: string, path: string}} Found where a file is, and its path as the page would see it */

/**
 * @param {string} given
 * @returns {Found}
 */
export function oneFile(given) {
  const disk = resolve(given);
  if (statSync(disk).isDirectory()) throw new Error(`${given} is a folder, where one file is needed.`);
  return { disk, path: basename(disk) };
}

/**
 * A file itself, or the SOFA files and zips anywhere in a folder, in order of their names.
 * @param {string} given
 * @returns {Found[]}
 */
export function sofaFilesIn(given) {
  const disk = resolve(given);
  if (!statSync(disk).isDirectory()) return [oneFile(disk)];
  return readdirSync(disk, { recursive: true, encoding: "utf8" })
    .map((inner) => inner.replaceAll("\\", "/"))
    .filter((inner) => /\.(sofa|zip)$/i.test(inner) && !/(^|\/)(__MACOSX\/|\._)/.test(inner))
    .filter((inner) => statSync(join(disk, inner), { throwIfNoEntry: false })?.isFile())
    .sort()
    .map((inner) => ({ disk: join(disk, inner), path: `${basename(disk)}/${inner}` }));
}
