import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { PEOPLE, fixture, site } from "./support.js";

const open = site();

test("every lesson can be done by keyboard, and finds its results", async (t) => {
  const app = await open(t, { fragment: "view=learn" });
  const { page } = app;
  const tabTo = async (name) => {
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let presses = 0; !name.test(await focused()); presses++) {
      assert.ok(presses < 30, `the keyboard cannot reach ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  const findings = [];
  for (const title of await page.locator(".lesson-tile h3").allTextContents()) {
    await tabTo(new RegExp(`^Start: ${title.slice(3, 14)}`));
    await page.keyboard.press("Enter");
    const steps = Number((await page.locator(".lesson small").textContent()).split(" of ")[1]);
    for (let step = 1; step <= steps; step++) {
      await app.sees(`step ${step} of ${steps}`);
      if (await page.locator(".finding").count())
        findings.push(await page.locator(".finding[data-found]").textContent());
      await page.locator("figure[data-ready]").first().waitFor();
      await tabTo(/^(Next|Finish)$/);
      await page.keyboard.press("Enter");
    }
    await app.sees("Five short lessons");
  }
  assert.equal(findings.length, 6);
  assert.ok(Number(findings[0].match(/F1 ([\d.]+)/)[1]) > 0.8, findings[0]);
  await app.sees("30 people, simulated");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`no view has a serious accessibility fault or scrolls sideways (${colorScheme}, ${width} px)`, async (t) => {
    const app = await open(t, { colorScheme, viewport: { width, height: 800 } });
    const inspect = async (figure) => {
      if (figure) await app.figure(figure).waitFor();
      await app.page.evaluate(axe.source);
      const { violations } = await app.page.evaluate(() => globalThis.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
        [],
      );
      assert.ok(await app.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    };
    await inspect("listener-confusion");
    await app.load(
      [...PEOPLE, fixture("kinds/left-right-reversed.sofa"), fixture("kinds/empty.sofa")],
      "8 files",
    );
    await app.button("left-right-reversed.sofa").click();
    await inspect("decay");
    await app.setUpTraining(1);
    await inspect("preview");
    await app.go("Study");
    await inspect("f1-matrix-1");
    await app.go("Learn");
    await app.sees("The listening game");
    await inspect();
  });
}
