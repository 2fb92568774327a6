// The page of an upgrade. tree.rs has what is published.
const assert = require("node:assert/strict");
const { visit } = require("./visit.cjs");

const UPGRADE = "site/changes/v1.25-v1.34.html";

/** Each section that is shown, with the count in its heading and the number of its rows. */
const sections = (page) => page.locator("main section:visible").evaluateAll((all) => all.map((section) => ({
  id: section.id,
  said: Number(section.querySelector("h2 .tag").textContent),
  rows: section.querySelectorAll(".changes > li:not([hidden])").length,
})));

visit("a filter updates the counts, and Back brings it back", UPGRADE, async (page) => {
  const [whole, wholeTally] = [await sections(page), await page.innerText("#tally")];
  await page.fill("#changes-filter", "cronjob");
  const filtered = await sections(page);
  filtered.forEach(({ said, rows }) => assert.equal(said, rows));
  const count = (all, id) => all.find((section) => section.id === id)?.rows ?? 0;
  assert.ok(count(filtered, "breaking") < count(whole, "breaking"));
  assert.match(await page.innerText("#tally"), new RegExp(`^${count(filtered, "breaking") + count(filtered, "mayBreak")} breaking`));

  await page.locator("#new li:visible b a").first().click();
  await page.waitForURL(/site\/v1\.34\//);
  await page.goBack();
  assert.equal(await page.inputValue("#changes-filter"), "cronjob");
  assert.deepEqual(await sections(page), filtered);

  await page.fill("#changes-filter", "no-such-kind");
  assert.ok(await page.isVisible("#no-change-left"));
  await page.fill("#changes-filter", "");
  assert.deepEqual([await sections(page), await page.innerText("#tally")], [whole, wholeTally]);
});

visit("a filter finds a change by each kind that it touches", UPGRADE, async (page) => {
  for (const kind of ["Deployment", "StatefulSet", "ReplicationController"]) {
    await page.fill("#changes-filter", `${kind} PodSpec.hostNetwork`);
    assert.match(await page.textContent("#breaking li:not([hidden])"), /when hostUsers is false/);
  }
});

visit("each breaking change opens its example", "site/changes/kites/v1.0.0-v2.0.0.html", async (page) => {
  assert.equal(await page.locator("#breaking li .example").count(), await page.locator("#breaking li").count());
  const row = page.locator("#breaking li", { hasText: "spec.size must" });
  await row.getByText("Example: accepted, then refused").click();
  assert.match(await row.locator("pre").innerText(), /^apiVersion: [^]*size: 10\b/);
});
