// Pastes the messages that faults.rs has gathered into the search box, follows the first result, and compares what it
// opens with the field and the rule of `check`'s finding.
const { readFileSync } = require("node:fs");
const { SITES, launch } = require("./visitor.cjs");

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{kind: string, path: string, rule: string, pastes: {tool: string, whole: string, bare: string}[]}} Fault
 * @typedef {{field?: string, ids: string[]}} Opened `ids` are those that the page says to skip.
 * @typedef {{fault: Fault, tool: string, form: string, text: string, href?: string, opened?: Opened}} Trial
 */

const LEAST_SHARE = 0.95;
const EDITOR = "yaml-language-server";
const WITH_PATH = "after the field's path";

/** @type {(fault: Fault) => Trial[]} */
function trialsOf(fault) {
  return fault.pastes.flatMap(({ tool, whole, bare }) => [
    { fault, tool, form: "with its heading", text: whole },
    { fault, tool, form: "without", text: bare },
    ...(tool === EDITOR ? [{ fault, tool, form: WITH_PATH, text: `${fault.path}: ${whole}` }] : []),
  ]);
}

/**
 * An editor's message has no path, and one such as `Incorrect type` fits hundreds of fields. So its figures without the
 * path are printed, and cannot fail the run.
 * @type {(trial: Trial) => boolean}
 */
function mustBeRight({ tool, form }) {
  return tool !== EDITOR || form === WITH_PATH;
}

/** @type {(page: Page, text: string) => Promise<string | undefined>} */
async function firstResult(page, text) {
  await page.evaluate(() => document.querySelector("input")?.select());
  await page.keyboard.insertText(text);
  return page.evaluate(async () => {
    while (document.getElementById("results")?.ariaBusy !== "false") await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector("#results a")?.getAttribute("href") ?? undefined;
  });
}

/** @type {(page: Page, href: string) => Promise<Opened>} */
async function open(page, href) {
  const [path, hash = ""] = href.split("#");
  if (page.url().split("#")[0] !== path) await page.goto(path);
  return page.evaluate(async (hash) => {
    const tick = () => new Promise((resolve) => setTimeout(resolve));
    while (document.getElementById("tree")?.hidden) await tick();
    document.querySelectorAll(".target").forEach((earlier) => earlier.classList.remove("target"));
    location.hash = "";
    location.hash = hash;
    for (const start = Date.now(); !document.querySelector(".target, :target") && Date.now() - start < 2000; ) await tick();
    const skip = document.querySelector(".rule.target .skip-option, li:target code")?.textContent ?? "";
    const field = document.querySelector(".field.target, .tree.target")?.id.replace(/^\.|^tree$/, "");
    return { field, ids: [...skip.matchAll(/--skip-rule '(.*?)'/g)].map(([, id]) => id) };
  }, hash);
}

/**
 * A path as the site writes it. A page has no row for an item, a map's key or an unknown field.
 * @type {(fault: Fault) => string}
 */
function fieldOf({ path, rule }) {
  const general = path.replace(/\[[^\]]*\]/g, "[]");
  return (rule === "decode/unknown-field" ? general.replace(/\.?[^.]*$/, "") : general).replace(/(\[\])+$/, "");
}

/** @type {(trial: Trial) => boolean} */
function hasRightRule({ fault, opened }) {
  return Boolean(opened?.ids.includes(fault.rule));
}

/** @type {(trial: Trial) => boolean} */
function isRight(trial) {
  return hasRightRule(trial) && trial.opened?.field === fieldOf(trial.fault);
}

/** @type {() => Promise<void>} */
async function main() {
  /** @type {Fault[]} */
  const faults = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const [trials, browser] = [faults.flatMap(trialsOf), await launch()];
  const page = await browser.newPage();
  page.on("pageerror", (thrown) => ((process.exitCode = 1), console.log(thrown)));
  await page.goto(`${SITES[0]}index.html`);
  await page.focus("#search");
  for (const trial of trials) trial.href = await firstResult(page, trial.text);
  // In this order, each page is loaded once.
  for (const trial of trials.toSorted((a, b) => ((a.href ?? "") < (b.href ?? "") ? -1 : 1))) {
    if (trial.href) trial.opened = await open(page, trial.href);
  }
  await browser.close();

  const judged = trials.filter(mustBeRight);
  for (const { fault, text, opened } of judged.filter((trial) => !isRight(trial))) {
    console.log(`${fault.kind} ${fault.path} [${fault.rule}] opens ${JSON.stringify(opened)} from: ${text.replace(/\s+/g, " ").slice(-250)}`);
  }
  console.log(`| Messages for ${faults.length} faults | Pasted | Right rule | Right field and rule |\n|---|---|---|---|`);
  const rowOf = (/** @type {Trial} */ { tool, form }) => `${tool}, ${form}`;
  for (const row of new Set(trials.map(rowOf))) {
    const own = trials.filter((trial) => rowOf(trial) === row);
    console.log(`| ${row} | ${own.length} | ${own.filter(hasRightRule).length} | ${own.filter(isRight).length} |`);
  }
  const right = judged.filter(isRight).length;
  console.log(`Of the ${judged.length} pastes that have a path, ${right} open the right field and rule.`);
  if (!(right / judged.length >= LEAST_SHARE)) process.exitCode = 1;
}

main();
