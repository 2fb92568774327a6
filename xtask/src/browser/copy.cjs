// Prints, as JSON, the set-ups that a visitor would copy from the pages that the arguments name.
const { SITES, launch } = require("./visitor.cjs");

/** @type {(figures: Element[]) => {caption: string, text: string}[]} */
const read = (figures) =>
  figures.map((figure) => ({
    caption: figure.querySelector("figcaption")?.textContent ?? "",
    text: figure.querySelector("code")?.textContent ?? "",
  }));

/** @type {() => Promise<void>} */
async function main() {
  const browser = await launch();
  const [tab, copied] = [await browser.newPage(), []];
  for (const site of SITES) {
    for (const page of process.argv.slice(2)) {
      await tab.goto(site + page);
      await tab.locator(".snippet button").first().waitFor();
      copied.push(...(await tab.locator(".snippet").evaluateAll(read)).map((one) => ({ site, page, ...one })));
    }
  }
  await browser.close();
  console.log(JSON.stringify(copied));
}

main();
