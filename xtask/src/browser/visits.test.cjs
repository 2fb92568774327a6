// What visitors come for. tree.rs has what is published.
const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { SITES, launch } = require("./visitor.cjs");

const DEPLOYMENT = "site/v1.34/deployment-apps-v1.html";
const KITE = "site/crds/toys.example.com/kite_v1.html";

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

async function search(page, query) {
  await page.fill("#search", query);
  await page.locator('#results[aria-busy="false"]').waitFor();
  return page.locator("#results a").allTextContents();
}

async function follow(page, query, target) {
  await search(page, query);
  await page.keyboard.press("Enter");
  return page.locator(target).innerText();
}

visit("a field is found by the end of its path, and shows its type, default and limits", DEPLOYMENT, async (page) => {
  const row = await follow(page, "containers[0].ports[1].protocol", ".field.target");
  [/string/, /default "TCP"/, /SCTP/].forEach((part) => assert.match(row, part));

  await page.goto(await page.locator(".field.target .anchor").evaluate((link) => link.href));
  await page.reload();
  assert.equal(await page.locator(".field.target").getAttribute("id"), ".spec.template.spec.containers[].ports[].protocol");
});

visit("a field is found from the front page", "index.html", async (page) => {
  assert.match(await follow(page, "deployment.spec.replicas", ".field.target"), /^replicas/);
  assert.ok(page.url().includes(DEPLOYMENT));
});

visit("a rule shows at every place where it applies", DEPLOYMENT, async (page, site) => {
  for (const list of ["containers", "initContainers"]) {
    await page.goto(`${site}${DEPLOYMENT}#.spec.template.spec.${list}[].ports[].containerPort`);
    assert.match(await page.locator(`.target[id*=".${list}"]`).innerText(), /65535/);
  }
});

visit("a field shows the release that it came in, and that it is deprecated", "site/v1.34/pod-v1.html#.spec", async (page) => {
  assert.match(await page.locator('[id=".spec.hostnameOverride"] > .head').innerText(), /new in v?1\.34/);
  assert.match(await page.locator('[id=".spec.serviceAccount"] > .head').innerText(), /deprecated/);
});

visit("a CRD's field shows its bounds, and its description stays text", KITE, async (page) => {
  assert.match(await page.locator('[id=".spec.size"]').innerText(), /at most 9|to 9/);
  const maker = await page.locator('[id=".spec.maker"]').innerText();
  assert.ok(maker.includes("<img src=x onerror=alert(1)></script>") && maker.includes("new in v2.0.0"), maker);
});

const KUBECONFORM_SAYS =
  "service.yaml - Service web is invalid: problem validating schema. Check JSON formatting: jsonschema validation failed with " +
  "'file:///out/v1.34.3-standalone-strict/service-v1.json#' - at '/spec': missing property 'ports (needed unless type is ExternalName or clusterIP is None)'";
const EDITOR_SAYS = 'Missing property "ports (needed unless type is ExternalName or clusterIP is None)".';

for (const [name, query] of [["kubeconform's error", KUBECONFORM_SAYS], ["an editor's error", EDITOR_SAYS], ["an id", "service/ports-required"]]) {
  visit(`${name} leads to the rule and its help`, "index.html", async (page) => {
    const help = await follow(page, query, ".rule.target");
    const parts = [/ExternalName/, /Fails/i, /Passes/i, /enforces this in full/, /--skip-rule 'service\/ports-required'/];
    parts.forEach((part) => assert.match(help, part));
  });
}

visit("an error of a profile's level leads to that profile's rule", "index.html", async (page) => {
  const error = "Pod a is invalid: at '/spec/hostPID': value must be 'false or unset, for the Pod Security check hostNamespaces'";
  assert.match(await follow(page, error, "li:target"), /hostPID[^]*hostNamespaces[^]*pod-security\/host-pid[^]*in full/);
  assert.match(await follow(page, "pod-security/host-port", "li:target:has-text('hostPort')"), /expose the port with a Service/);
});

visit("an error in a quantity leads to examples of one", "index.html", async (page) => {
  const error = "Deployment web is invalid: at '/spec/template/spec/containers/0/resources/limits/memory': value must be 'a quantity such as 500m or 1Gi'";
  assert.match(await follow(page, error, ".field.target"), /quantity[^]*Fails[^]*Passes/i);
});

visit("an upgrade lists what breaks first, and leads to the fields", "index.html", async (page) => {
  await page.getByRole("button", { name: "Show the changes" }).click();
  await page.waitForURL(/changes\/v1\.25-v1\.34\.html$/);
  assert.match(await page.locator("main section").first().innerText(), /break[^]*autoscaling\/v2beta2/);

  await page.fill("#changes-filter", "hostnameOverride");
  await page.locator("#new li:visible b a").first().click();
  assert.match(await page.locator(".field.target").innerText(), /^hostnameOverride/);
});

visit("a project's page leads to what its upgrade changes", "site/catalog.html", async (page) => {
  await page.getByRole("link", { name: "kites" }).click();
  await page.getByRole("link", { name: "v1.0.0 to v2.0.0" }).click();
  const breaking = await page.locator("#breaking").innerText();
  [/spec\.owner/, /spec\.size/].forEach((part) => assert.match(breaking, part));
});

visit("search takes plurals, short names, groups and projects", "index.html", async (page) => {
  for (const [query, first] of [
    ["deployments", /^Deployment\s*apps\/v1/],
    ["svc", /^Service\s*v1/],
    ["hpa", /^HorizontalPodAutoscaler\s*autoscaling\/v2 /],
    ["networkpolicies", /^NetworkPolicy/],
    ["toys.example.com", /API group · kites/],
    ["prod", /profile/],
  ]) {
    assert.match((await search(page, query))[0], first);
  }
});

visit("search keeps to the visitor's release, and works by keyboard", "site/v1.25/index.html", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("cronjob");
  await page.keyboard.press("Enter");
  await page.waitForURL(/site\/v1\.25\/cronjob-batch-v1\.html$/);
});

const PHONE = { viewport: { width: 360, height: 640 }, colorScheme: "dark" };

visit("pages fit a phone, and follow its dark mode", "index.html", async (page, site) => {
  const deep = `${DEPLOYMENT}#.spec.template.spec.containers[].env[].valueFrom.fieldRef`;
  for (const path of ["index.html", deep, "site/changes/v1.25-v1.34.html", "site/projects/kites.html", "site/profiles/prod.html", "site/kinds.html"]) {
    await page.goto(site + path);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
  }
  const text = await page.evaluate(() => getComputedStyle(document.body).color);
  assert.ok(Number(/\d+/.exec(text)) > 180, text);
}, PHONE);
