// What visitors come for. tree.rs has what is published.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { newPage, visit } = require("./visit.cjs");
const { SITES } = require("./visitor.cjs");

const DEPLOYMENT = "site/v1.34/deployment-apps-v1.html";
const KITE = "site/crds/toys.example.com/kite_v1.html";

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
  const error = "Deployment web is invalid: at '/spec/template/spec/containers/0/resources/limits/memory': value must be 'a quantity such as 500m, 1.5, 256Mi or 1G, with no B at the end'";
  assert.match(await follow(page, error, ".field.target"), /quantity[^]*Fails[^]*Passes/i);
});

const SERVICE = "site/v1.34/service-v1.html";

visit("what is not enforced has its reason, and says whether check runs it", SERVICE, async (page) => {
  await page.getByText("Partly enforced").click();
  const item = (id) => page.locator('[data-level="partial"] li', { hasText: id }).innerText();
  assert.match(await item("service/port-names-unique"), /only identical items are caught[^]*check runs it/);
  assert.match(await item("ServiceSpec/externalIPs[]"), /mapped in hexadecimal[^]*cannot run all of it either/);
});

visit("each rule's link opens that very rule", "site/v1.34/pod-v1.html", async (page) => {
  await page.locator('[data-level="full"] > summary').click();
  await page.locator("#rules li").first().waitFor();
  const wrong = await page.evaluate(async () => {
    const items = [...document.querySelectorAll("#rules li")];
    const idOf = (item) => item.querySelector("code").textContent;
    const sharing = items.filter((item) => items.some((other) => other !== item && idOf(other) === idOf(item)));
    const wrong = sharing.length ? [] : ["no two rules share an id"];
    for (const item of sharing) {
      await new Promise((resolve) => (addEventListener("hashchange", resolve, { once: true }), item.querySelector("a").click()));
      const sentence = item.childNodes[0].textContent + item.childNodes[1].textContent;
      if (document.querySelector(".rule.target summary").textContent.trim() !== sentence) wrong.push(sentence);
    }
    return wrong;
  });
  assert.deepEqual(wrong, []);
});

visit("the release in a pasted line is kept, or said to be missing", DEPLOYMENT, async (page) => {
  await follow(page, KUBECONFORM_SAYS.replace("v1.34.3", "v1.25.3"), ".rule.target");
  assert.match(page.url(), /site\/v1\.25\/service-v1\.html/);
  await search(page, KUBECONFORM_SAYS.replace("v1.34.3", "v1.19.3"));
  assert.match(await page.locator("#results .notice").innerText(), /no Kubernetes v1\.19/);
});

visit("check's own ids, warnings and updates are explained", "index.html", async (page, site) => {
  for (const [query, target, parts] of [
    ["error[apply/too-large]: the object is too large", "li:target", /256 KiB[^]*--skip-rule 'apply\/too-large'/],
    ["render/failed", "li:target", /kustomize or helm/],
    ["policy/no-latest/0", "li:target", /admission policy/],
    ["error[decode/type]: spec.replicas: must be a whole number\n --> a.yaml:5:3  Deployment web", ".field.target", /^replicas[^]*decode\/type/],
    ["warning[deprecated/field]: spec.serviceAccount: is deprecated\n --> a.yaml:5:3  Pod a", ".field.target", /^serviceAccount[^]*deprecated\/field/],
    ["error[DeploymentSpec/selector/immutable]: spec.selector: cannot be changed", ".rule.target", /cannot be changed[^]*check --base/],
    ["error[Kite/spec.size/maximum]: spec.size: must be at most 9", ".rule.target", /at most 9[^]*--skip-rule 'Kite\/spec.size\/maximum'/],
  ]) {
    await page.goto(`${site}index.html`);
    assert.match(await follow(page, query, target), parts);
  }
});

visit("a link to a field that the release lacks says so", "site/v1.25/pod-v1.html#.spec.hostnameOverride", async (page) => {
  assert.match(await page.locator(".target .notice").innerText(), /v1\.25, Pod has no field spec\.hostnameOverride/);
  await page.locator("#served a", { hasText: "v1.34" }).click();
  await page.locator('.target[id=".spec.hostnameOverride"]').waitFor();
  assert.equal(await page.locator("#tree .notice").count(), 0);
});

test("a search index that fails to load says so, and is tried again", async () => {
  const page = await newPage();
  await page.route("**/site/search/**", (route) => route.abort());
  await page.goto(`${SITES[0]}index.html`);
  await search(page, "hostnameOverride");
  assert.match(await page.locator("#results").innerText(), /^The search index could not be loaded[^]*again\.$/);
  await page.unrouteAll();
  assert.match((await search(page, "hostnameOverrid"))[0], /hostnameOverride/);
  assert.equal(await page.locator("#results .notice").count(), 0);
  await page.close();
});

visit("a profile's rule names its kinds and paths", "site/profiles/prod.html", async (page) => {
  const rule = page.locator('[id="pod-security/host-port"]');
  await rule.getByRole("link", { name: "spec.jobTemplate.spec.template.spec.containers[].ports[].hostPort" }).waitFor();
  assert.match(await rule.innerText(), /DaemonSet, Deployment/);
  await rule.getByRole("link", { name: "spec.initContainers[].ports[].hostPort", exact: true }).click();
  assert.match(await page.locator(".field.target").innerText(), /^hostPort/);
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
    ["kind: Deployment", /^Deployment\s*apps\/v1/],
    ["apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler", /^HorizontalPodAutoscaler\s*autoscaling\/v1/],
    ["deployment resources limits", /^resources\.limits\s*field of Deployment/],
    ["cron job liveness probe", /^livenessProbe\s*field of CronJob/],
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

const PHONE = { viewport: { width: 320, height: 640 }, colorScheme: "dark" };

visit("pages fit a phone, and follow its dark mode", "index.html", async (page, site) => {
  const deep = `${DEPLOYMENT}#.spec.template.spec.containers[].env[].valueFrom.fieldRef`;
  for (const path of ["index.html", deep, "site/changes/v1.25-v1.34.html", "site/projects/kites.html", "site/profiles/prod.html", "site/kinds.html", "site/ids.html"]) {
    await page.goto(site + path);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
  }
  const text = await page.evaluate(() => getComputedStyle(document.body).color);
  assert.ok(Number(/\d+/.exec(text)) > 180, text);
}, PHONE);

visit("the set-up stands first, names master's release, and its captions keep their width", "index.html", async (page) => {
  assert.equal(await page.locator("main section").first().getAttribute("id"), "setup");
  assert.match(await page.locator("#master").innerText(), /master is Kubernetes v1\.34\./);
  await page.locator(".snippet button").first().waitFor();
  const widths = await page.locator("figcaption span").evaluateAll((all) => all.map((caption) => caption.offsetWidth));
  assert.ok(widths.length > 0 && Math.min(...widths) > 200, String(widths));
}, { viewport: { width: 320, height: 568 } });
