// What a user waits for in the page, timed inside the page.

import { launch } from "../scripts/lib/browser.js";
import { sofaFilesIn } from "../scripts/lib/paths.js";
import { serve } from "../scripts/lib/server.js";

/**
 * Runs in the page: sets a control, and waits until a figure has been drawn differently.
 * @param {[string, number, string]} step the select's label, its option's index, and the figure
 * @returns {Promise<number>} milliseconds
 */
async function untilRedrawn([label, index, figure]) {
  const canvas = /** @type {HTMLCanvasElement} */ (
    document.querySelector(`[data-figure="${figure}"] canvas`)
  );
  const column = () => canvas.getContext("2d")?.getImageData(90, 20, 12, 150).data.join();
  const select = /** @type {HTMLSelectElement} */ (document.querySelector(`select[aria-label="${label}"]`));
  const [before, start] = [column(), performance.now()];
  select.selectedIndex = index;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  while (column() === before) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/**
 * Runs in the page: moves the lateral angle on every frame.
 * @returns {Promise<number>} frames a second
 */
async function dragSlider() {
  const slider = /** @type {HTMLInputElement} */ (
    document.querySelector('input[aria-label="Lateral angle"]')
  );
  const start = performance.now();
  for (let frame = 0; frame < 150; frame++) {
    slider.value = String(frame - 75);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  return 150_000 / (performance.now() - start);
}

/**
 * Runs in the page: presses Cancel.
 * @returns {Promise<number>} milliseconds until the training is gone
 */
async function cancelTraining() {
  const [job, start] = [() => document.querySelector('[data-job="Training"]'), performance.now()];
  job()
    ?.querySelector("button:last-child")
    ?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  while (job()) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

/**
 * @param {string} folder
 * @param {(what: string, value: string) => void} report
 * @returns {Promise<void>}
 */
export async function pageTimes(folder, report) {
  const [server, browser] = await Promise.all([serve(), launch()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, serviceWorkers: "block" });
    page.setDefaultTimeout(300_000);
    /** @type {(what: string, act: () => Promise<unknown>, done: string) => Promise<void>} */
    const time = async (what, act, done) => {
      const start = performance.now();
      await act();
      await page.waitForFunction((selector) => document.querySelector(selector), done);
      report(what, `${((performance.now() - start) / 1000).toFixed(1)} s`);
    };
    /** @type {(label: string, indices: number[], figure: string) => Promise<string>} */
    const redraws = async (label, indices, figure) => {
      const times = [];
      for (const index of indices) {
        await page.waitForTimeout(600);
        times.push(
          Math.round(
            await page.evaluate(
              untilRedrawn,
              /** @type {[string, number, string]} */ ([label, index, figure]),
            ),
          ),
        );
      }
      return `${times.join(", ")} ms`;
    };
    const click = (/** @type {string} */ text) =>
      page.locator("button, a, summary").getByText(text, { exact: true }).last().click();
    const files = sofaFilesIn(folder).map((file) => file.disk);

    await time(
      "The first map, from a local server",
      () => page.goto(server.url),
      '[data-figure="saliency"][data-ready]',
    );
    await time(
      `Reading ${files.length} files`,
      () => page.locator("input[type=file]").first().setInputFiles(files),
      "[data-tally]",
    );
    await page.waitForTimeout(1000);
    await click("Explore");
    await page.locator('[data-figure="saliency"][data-ready]').waitFor();
    report(
      "Choosing a listener, with the bundled model",
      await redraws("Listener", [1, 2, 3, 4, 5], "saliency"),
    );
    report(
      "CAM, Grad-CAM, occlusion, Deep Taylor, integrated gradients",
      await redraws("Method", [1, 2, 3, 4, 0], "saliency"),
    );
    report("Dragging the lateral angle", `${Math.round(await page.evaluate(dragSlider))} frames/s`);
    /** @type {(button: import("playwright-core").Locator) => Promise<number>} */
    const saving = async (button) => {
      await button.hover();
      const start = performance.now();
      await Promise.all([page.waitForEvent("download"), button.dispatchEvent("click")]);
      return Math.round(performance.now() - start);
    };
    const exports = [];
    for (const figure of await page.locator("[data-figure]").all()) {
      await figure.locator("summary").click();
      for (const name of ["SVG", "PNG"])
        exports.push(await saving(figure.getByRole("button", { name, exact: true })));
      await figure.locator("summary").click();
    }
    report(
      "Saving each of that view's figures, as SVG and as PNG",
      `${Math.min(...exports)} to ${Math.max(...exports)} ms`,
    );
    report("Saving the HTML report", `${await saving(page.getByRole("button", { name: "HTML report" }))} ms`);

    await click("Train");
    await click("Settings");
    await page.locator('[data-figure="preview"][data-ready]').waitFor();
    report("Previewing the mel, ERB and linear axis", await redraws("Frequency axis", [1, 2, 0], "preview"));
    report("Previewing each normalisation", await redraws("Normalisation", [0, 1, 2, 3], "preview"));
    await click("Settings");
    await page.evaluate(() => {
      const longest = (/** @type {PerformanceObserverEntryList} */ list) =>
        list
          .getEntries()
          .forEach(({ duration }) =>
            Reflect.set(self, "longest", Math.max(duration, Reflect.get(self, "longest") ?? 0)),
          );
      new PerformanceObserver(longest).observe({ type: "longtask" });
    });
    await time(
      "Training the quick preset, with its live map",
      () => click("Train"),
      "[data-model] + [data-model]",
    );
    report(
      "The page's longest task meanwhile",
      await page.evaluate(() =>
        Reflect.has(self, "longest") ? `${Reflect.get(self, "longest")} ms` : "under 50 ms",
      ),
    );

    await click("Explore");
    for (const check of ["Deletion", "Random weights", "Without a network", "Planted cue", "Seeds"]) {
      await time(
        `Checking that model: ${check}`,
        () => click(`Run “${check}”`),
        `[data-check="${check}"] .chip`,
      );
    }
    await click("Train one yourself");
    await page.locator('[data-figure="live-confusion"][data-ready]').waitFor();
    report("Cancel", `${Math.round(await page.evaluate(cancelTraining))} ms`);
  } finally {
    await browser.close();
    server.close();
  }
}
