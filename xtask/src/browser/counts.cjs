// Opens every page of the site, and compares each count on it with the list that it counts.
const { readdirSync } = require("node:fs");
const { join } = require("node:path");
const { SITES, launch } = require("./visitor.cjs");

/**
 * @typedef {object} Findings
 * @property {[what: string, said: number, listed: number][]} counts
 * @property {[page: string, said: number][]} promised The kinds that another page is said to list.
 * @property {number} kinds Those that this page lists.
 * @property {string[]} repeated
 */

/**
 * Runs in the page.
 * @type {() => Promise<Findings>}
 */
async function inspect() {
  /** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
  const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
  /** @type {(element: Element | null, after: string) => number} */
  const said = (element, after) => Number(new RegExp(`(\\d+) ?${after}`).exec(element?.textContent ?? "")?.[1] ?? 0);
  /** @type {(texts: string[]) => string[]} */
  const repeats = (texts) => texts.filter((text, at) => texts.indexOf(text) !== at);
  while (document.getElementById("tree")?.hidden) await new Promise((resolve) => setTimeout(resolve));
  for (const panel of /** @type {HTMLDetailsElement[]} */ (all("#rules > details"))) {
    panel.open = true;
    panel.dispatchEvent(new Event("toggle"));
  }

  /** @type {Findings["counts"]} */
  const counts = [];
  const facts = document.querySelector('.facts a[href="#rules"]');
  const levels = { full: "enforced", partial: "in part", no: "not in the schema", update: "on updates", warning: "warning" };
  for (const [level, words] of facts ? Object.entries(levels) : []) counts.push([words, said(facts, words), all(`[data-level="${level}"] li`).length]);
  if (facts) counts.push(["unknown", said(facts, "place"), all("#rules > details:not([data-level]) li").length]);
  for (const panel of all("#rules > details")) counts.push(["a panel", said(panel.querySelector("summary .tag"), ""), all("li", panel).length]);
  for (const folded of all(".folded")) counts.push(["folded rules", said(folded.firstElementChild, "rule"), all(":scope > .rule", folded).length]);
  // A list of changes that is cut short says so.
  for (const list of /would not fit/.test(document.body.innerText) ? [] : all("ul.changes")) {
    counts.push(["changes", said(list.closest("section")?.querySelector("h2 .tag") ?? null, ""), all(":scope > li", list).length]);
  }
  const custom = document.querySelector("#crds > p");
  if (custom && all("#crds > .chips").length) counts.push(["projects", said(custom, "project"), all("#crds > .chips a").length]);
  if (custom && all("#crds .groups").length) counts.push(["custom kinds", said(custom, "kind"), all("#crds .groups .chips a").length]);

  const cards = all("#releases .card:has(a), .projects .card");
  const listed = all("#rules li").map((item) => [...item.childNodes].filter((part) => !all(".places", item).some((one) => one === part)));
  const atFields = all(".about").flatMap((about) => {
    // A CRD may give two different expressions one message.
    const lines = all(".rule > summary", about).filter(() => !document.querySelector("[data-project]"));
    return repeats(lines.map((line) => line.textContent ?? ""));
  });
  return {
    counts,
    promised: cards.map((card) => [card.querySelector("a")?.href ?? "", said(card, "kind")]),
    kinds: all(".groups .chips a").length,
    repeated: [...repeats(listed.map((parts) => parts.map((part) => part.textContent).join(""))), ...atFields],
  };
}

/** @type {() => Promise<void>} */
async function main() {
  const files = readdirSync(join(process.env.SITE_FOLDER ?? "", "site"), { recursive: true, encoding: "utf8" });
  const pages = ["index.html", ...files.filter((file) => file.endsWith(".html")).map((file) => `site/${file}`)];
  const browser = await launch();
  const tab = await browser.newPage();
  /** @type {Map<string, Findings>} */
  const findings = new Map();
  for (const page of pages) {
    await tab.goto(SITES[0] + page);
    findings.set(tab.url(), await tab.evaluate(inspect));
  }
  await browser.close();

  let [compared, wrong] = [0, 0];
  for (const [page, { counts, promised, repeated }] of findings) {
    promised.forEach(([other, said]) => counts.push([`the kinds of ${other}`, said, findings.get(other)?.kinds ?? 0]));
    const differing = counts.filter(([, said, listed]) => said !== listed);
    differing.forEach(([what, said, listed]) => console.log(`${page}: ${what}: it says ${said} and lists ${listed}`));
    repeated.forEach((text) => console.log(`${page}: this stands twice: ${text}`));
    [compared, wrong] = [compared + counts.length, wrong + differing.length + repeated.length];
  }
  console.log(`${compared} counts on ${pages.length} pages were compared with their lists. ${wrong} differ or stand twice.`);
  if (wrong > 0 || compared === 0) process.exitCode = 1;
}

main();
