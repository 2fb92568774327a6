// Has every kind's page print every example that it can show, and puts those texts to `kubeschema check`.
const { spawnSync } = require("node:child_process");
const { readFileSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { SITES, launch } = require("./visitor.cjs");

const [SITE, BINARY] = [join(process.env.SITE_FOLDER ?? "", "site"), process.argv[2]];
/** For each of the site's sections, the options with which `check` knows its kinds. */
const OPTIONS = /** @type {Record<string, string[]>} */ (JSON.parse(process.argv[3]));
const SHOWN_FAULTS = 10;

/**
 * @typedef {{id: string, fails: boolean, text: string}} Example
 * @typedef {{rule: string, severity: string, line: number, message: string}} Finding
 */

/**
 * Runs in the page, with its script's functions.
 * @type {() => {examples: Example[], rules: number, rulesWithExample: number}}
 */
function printExamples() {
  const [examples, seen, rules, withExample] = [/** @type {Example[]} */ ([]), new Set(), new Set(), new Set()];
  for (const use of allPlaces().flatMap((place) => [...usesAt(place), ...limitsAt(place)])) {
    const node = use.holder.chain[use.depth];
    const owner = node.fields ? [node] : [innermost(use.holder.parent ?? use.holder), use.holder.name];
    const key = [outline.nodes.indexOf(owner[0]), owner[1], use.rule.isLimit ? use.rule.id : outline.rules.indexOf(use.rule)].join();
    if (seen.has(key)) continue;
    seen.add(key);
    const figures = [...(examplesOf(use)?.querySelectorAll("figure") ?? [])];
    // A CRD's id has the path, and the example may be at another of the rule's places.
    const id = use.rule.author === "crd" ? use.rule.id : idOf(use);
    examples.push(...figures.map((figure) => ({ id, fails: figure.matches(".fails"), text: figure.querySelector("pre").textContent })));
    if (!use.rule.isLimit && use.rule.phase !== "update") rules.add(use.rule);
    if (rules.has(use.rule) && figures.some((figure) => figure.matches(".fails"))) withExample.add(use.rule);
  }
  return { examples, rules: rules.size, rulesWithExample: withExample.size };
}

/**
 * What is wrong with these examples, by the verdict of `check`.
 * @type {(section: string, examples: Example[]) => string[]}
 */
function faultsOf(section, examples) {
  const file = join(SITE, "../../examples.yaml");
  writeFileSync(file, examples.map(({ text }) => text).join("---\n"));
  const options = ["check", file, "--apply=create", "--no-render", "--output=json", ...OPTIONS[section]];
  const { stdout, stderr } = spawnSync(BINARY, options, { encoding: "utf8", maxBuffer: 1 << 30 });
  if (!stdout) throw new Error(stderr);
  const { findings, summary } = /** @type {{findings: Finding[], summary: {objects: number}}} */ (JSON.parse(stdout));
  if (summary.objects !== examples.length) return [`check found ${summary.objects} objects in ${examples.length} examples`];

  findings.sort((a, b) => b.line - a.line);
  let lastLine = 0;
  return examples.flatMap(({ id, fails, text }) => {
    lastLine += text.split("\n").length;
    const own = findings.splice(findings.findLastIndex(({ line }) => line > lastLine) + 1);
    const isBroken = own.some(({ rule }) => rule === id || rule.endsWith(`/${id}`));
    const isRight = fails ? isBroken : !isBroken && own.every(({ severity }) => severity !== "error");
    return isRight ? [] : [`${id} should ${fails ? "fail" : "pass"}, and check says ${JSON.stringify(own.map(({ rule }) => rule))}:\n${text}`];
  });
}

/** @type {() => Promise<void>} */
async function main() {
  const browser = await launch();
  const page = await browser.newPage();
  for (const section of Object.keys(OPTIONS)) {
    const [examples, total] = [/** @type {Example[]} */ ([]), { rules: 0, rulesWithExample: 0 }];
    for (const name of /** @type {string[]} */ (readdirSync(join(SITE, section), { recursive: true }))) {
      if (!name.endsWith(".html") || !readFileSync(join(SITE, section, name), "utf8").includes('id="outline"')) continue;
      await page.goto(`${SITES[1]}site/${section}/${name}`);
      const own = await page.evaluate(printExamples);
      examples.push(...own.examples);
      [total.rules, total.rulesWithExample] = [total.rules + own.rules, total.rulesWithExample + own.rulesWithExample];
    }
    const faults = examples.length ? faultsOf(section, examples) : ["it shows no example"];
    faults.slice(0, SHOWN_FAULTS).forEach((fault) => console.log(`WRONG in ${section}: ${fault}`));
    console.log(`${section}: ${examples.length} examples, ${faults.length} wrong; ${total.rulesWithExample} of ${total.rules} rules have a failing one`);
    if (faults.length) process.exitCode = 1;
  }
  await browser.close();
}

main();
