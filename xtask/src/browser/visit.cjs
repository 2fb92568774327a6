// One test in the browser.
const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { SITES, launch } = require("./visitor.cjs");

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** At both addresses. No visit may raise an error or a dialog, or ask for anything outside the tree. */
function visit(name, start, steps, options = {}) {
  for (const site of SITES) {
    test(`${name} (${new URL(site).protocol})`, async () => {
      const context = await browser.newContext(options);
      const [page, errors] = [await context.newPage(), []];
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (thrown) => errors.push(thrown.message));
      page.on("dialog", (dialog) => (errors.push(dialog.message()), dialog.dismiss()));
      page.on("request", (request) => request.url().startsWith(site) || errors.push(request.url()));
      page.on("requestfailed", (request) => request.failure().errorText.includes("NOT_FOUND") && errors.push(request.url()));
      page.on("response", (response) => response.status() === 404 && errors.push(response.url()));
      await page.goto(site + start);
      await steps(page, site);
      await context.close();
      assert.deepEqual(errors, []);
    });
  }
}

exports.visit = visit;
exports.newPage = () => browser.newPage();
