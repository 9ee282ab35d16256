import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { batch, filesIn, fixture, scratch, site } from "./support.js";

const open = site();
const DATA = [fixture("people"), fixture("conditions")];

test("a study resumes after a reload, and gives the papers' figures", async (t) => {
  const app = await open(t);
  await app.load(DATA, "18 files: 18 ok");
  await app.go("Study");
  await app.field("Linear baseline").uncheck();
  await app.type("Epochs (empty: in full)", "15");
  await app.type("Number of seeds", "2");
  await app.sees(/8 of 8 runs are left: about/);
  await app.button("Run the study").click();
  await app.sees(/[1-6] of 8 runs are left/);
  await app.page.waitForTimeout(200);
  await app.page.reload();
  await app.sees(/[1-7] of 8 runs are left/);
  await app.button("Run the study").click();
  await app.sees(/ of [1-7] runs(,|$)/);
  await app.sees("Every run has finished");
  await app.page.locator('[data-table="combined"]').waitFor();
  await app.page.getByText("Every score, with its interval").click();
  await app.page.locator('[data-table="cells"]').getByText("95% from").waitFor();

  await app.button("Survey its saliency").click();
  await app.button("Compare “measured” with “simulated”").click();
  for (const name of [
    "confusions-1",
    "stacks",
    "contours",
    "prototypes",
    "representative",
    "representatives",
    "conditions",
  ])
    await app.figure(name).waitFor();
  const html = (await app.download(app.button("HTML report"))).bytes.toString();
  assert.ok(
    ["Table 7", "Figure 8b", "in one cycle of 15 epochs", "The HUTUBS HRTF Database"].every((part) =>
      html.includes(part),
    ),
  );
  assert.doesNotMatch(html, /(src|href)="(?!data:)/);
  await app.type("Epochs (empty: in full)", "16");
  await app.figure("contours").waitFor({ state: "detached" });
});

test("two shards give the same tables as one, and the page merges them too", async (t) => {
  const design = JSON.parse((await batch("design", DATA, { epochs: 2 })).read("study.json"));
  const documents = [join(scratch(), "study.json")];
  writeFileSync(documents[0], JSON.stringify({ ...design, leave_one_out: true, linear_baseline: false }));
  const [whole, out] = [await batch("study", DATA, { method: "cam" }, { documents }), scratch()];
  await Promise.all(
    [1, 2].map((shard) => batch("study", DATA.toReversed(), { shard: [shard, 2] }, { documents, out })),
  );
  const lines = [];
  const merged = await batch(
    "study",
    DATA,
    { method: "cam" },
    { documents, out, log: (line) => lines.push(line) },
  );
  assert.ok(!lines.some((line) => line.endsWith(": done")), "the last call repeats no run");
  const tables = readdirSync(join(whole.out, "tables"));
  assert.ok(tables.length >= 6);
  for (const name of tables)
    assert.equal(merged.read(`tables/${name}`).toString(), whole.read(`tables/${name}`).toString());
  await assert.rejects(
    batch("study", [DATA[0]], {}, { documents }),
    /12 of the study's files are not loaded/,
  );

  const app = await open(t);
  await app.drop([...documents, ...filesIn(join(out, "runs"))]);
  await app.button("Survey its saliency").waitFor();
  const summary = await app.download(
    app.page.locator('[data-table="summary"]').getByRole("button", { name: "CSV" }),
  );
  assert.equal(summary.bytes.toString(), whole.read("tables/summary.csv").toString());
});
