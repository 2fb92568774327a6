// Pastes the messages that faults.rs has gathered into the search box, follows the first result, and compares what it
// opens with the field and the rule of `check`'s finding.
const { readFileSync } = require("node:fs");
const { SITES, launch } = require("./visitor.cjs");

/**
 * @typedef {{kind: string, path: string, rule: string, pastes: {tool: string, whole: string, bare: string}[]}} Fault
 * @typedef {{field?: string, ids: string[]}} Opened `ids` are those that the page says to skip.
 * @typedef {{fault: Fault, tool: string, form: string, text: string, opened?: Opened}} Trial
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

/**
 * Runs in the page, for all the texts at once, since a round trip to the browser costs more than a search.
 * @type {(texts: string[]) => Promise<string[]>}
 */
async function firstResults(texts) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const list = /** @type {HTMLElement} */ (document.getElementById("results"));
  const found = [];
  for (const text of texts) {
    await new Promise((resolve, reject) => {
      const observer = new MutationObserver(() => list.ariaBusy === "false" && resolve(observer.disconnect()));
      observer.observe(list, { attributes: true });
      setTimeout(reject, 60_000, new Error(`search does not end for: ${text}`));
      // A browser puts spaces for the line breaks of what is pasted into one line.
      input.value = text.replaceAll("\n", " ");
      input.dispatchEvent(new Event("input"));
    });
    found.push(list.querySelector("a")?.href ?? "");
  }
  return found;
}

/**
 * Runs in the page, and follows each of these links within it.
 * @type {(hrefs: string[]) => Promise<Opened[]>}
 */
async function openEach(hrefs) {
  /** @type {(isDone: () => unknown) => Promise<void>} */
  const until = async (isDone) => {
    for (const start = Date.now(); !isDone() && Date.now() - start < 10_000; ) await new Promise((resolve) => setTimeout(resolve));
  };
  await until(() => !document.getElementById("tree")?.hidden);
  const opened = [];
  for (const href of hrefs) {
    document.querySelectorAll(".target").forEach((earlier) => earlier.classList.remove("target"));
    // Most of the time would go into laying out the fields that the links open.
    document.body.hidden = true;
    location.replace(href);
    await until(() => document.querySelector(".target, :target, #matches:not([hidden])"));
    const skip = document.querySelector(".rule.target .skip-option, li:target code")?.textContent ?? "";
    const field = document.querySelector(".field.target, .tree.target")?.id.replace(/^\.|^tree$/, "");
    opened.push({ field, ids: [...skip.matchAll(/--skip-rule '(.*?)'/g)].map(([, id]) => id) });
  }
  return opened;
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
  // The page of ids has no fields, which is right for an error at the top of an object.
  const field = trial.opened?.field ?? "";
  // For a rule about two fields, a schema may point at the one and `check` at the other.
  const pointer = /at '(?:\/extra\/\d+)?\/([^']+)': value must be/.exec(trial.text)?.[1];
  const pointedAt = pointer?.replace(/\/\d+/g, "[]").replaceAll("/", ".");
  return hasRightRule(trial) && [fieldOf(trial.fault), pointedAt].includes(field);
}

/** @type {() => Promise<void>} */
async function main() {
  /** @type {Fault[]} */
  const faults = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const [trials, browser] = [faults.flatMap(trialsOf), await launch()];
  const page = await browser.newPage();
  page.on("pageerror", (thrown) => ((process.exitCode = 1), console.log(thrown)));
  await page.goto(`${SITES[0]}index.html`);
  const hrefs = await page.evaluate(firstResults, trials.map(({ text }) => text));
  const links = [...new Set(hrefs)].filter((href) => href.includes("#"));
  for (const address of new Set(links.map((href) => href.split("#")[0]))) {
    const own = links.filter((href) => href.startsWith(`${address}#`));
    await page.goto(address);
    const opened = await page.evaluate(openEach, own);
    trials.forEach((trial, at) => (trial.opened ??= opened[own.indexOf(hrefs[at])]));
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
