// Finding and starting the machine's own browser.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** This list replaces Playwright's own, so it repeats those of its entries that matter here. */
const UNWANTED_FEATURES = [
  // Pages for an address bar that nobody sees, which take a second of a core in every window.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // Background traffic.
  "AimEnabled",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
  // Playwright's navigations and contexts rely on these being off.
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "PaintHolding",
];

/**
 * @param {string} setting an environment variable that overrides the search
 * @param {string[]} names programs on the PATH, or whole paths
 * @returns {string | undefined}
 */
export function findProgram(setting, names) {
  const folders = ["", ...(process.env.PATH ?? "").split(delimiter)];
  return (
    process.env[setting] ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}

/**
 * @param {{softwareGpu?: boolean}} options `softwareGpu` forces WebGPU onto SwiftShader
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch({ softwareGpu = false } = {}) {
  const names = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ];
  const executablePath = findProgram("PINNASCOPE_CHROMIUM", names);
  if (!executablePath)
    throw new Error(
      "Chromium is missing: install it (apt install chromium), or set PINNASCOPE_CHROMIUM to its path.",
    );
  const args = [
    `--disable-features=${UNWANTED_FEATURES.join()}`,
    "--enable-unsafe-webgpu",
    "--disable-quic",
    ...(softwareGpu ? ["--use-webgpu-adapter=swiftshader"] : []),
  ];
  return chromium.launch({ executablePath, args });
}
