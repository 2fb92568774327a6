// What every part of the site's script uses. The files of this folder are joined into one, in the order of page.rs.
"use strict";

const root = new URL(document.documentElement.dataset.root || ".", location.href);
const CRDS = "crds";
const pageSection = document.querySelector("[data-section]")?.getAttribute("data-section") ?? "";

/**
 * Whatever is text stays text, since nothing here is parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  children.forEach((child) => child && made.append(child));
  return made;
}

/** @type {(href: string, text: string, className?: string) => HTMLAnchorElement} */
function link(href, text, className = "") {
  return Object.assign(element("a", className, text), { href });
}

/** @type {(text: string, style?: string) => HTMLElement} */
function tag(text, style = "") {
  return element("span", `tag ${style}`.trim(), text);
}

/** @type {(path: string) => string} */
function address(path) {
  return new URL(path, root).href;
}

/** @type {(number: number, noun: string) => string} */
function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Sorts by the first number of the rank that differs, and keeps the order of equals.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => (number | boolean)[]} rank
 * @returns {Item[]}
 */
function ranked(items, rank) {
  const all = items.map((item) => ({ item, numbers: rank(item).map(Number) }));
  all.sort((a, b) => a.numbers.reduce((order, number, at) => order || number - b.numbers[at], 0));
  return all.map(({ item }) => item);
}

/**
 * @template Result
 * @param {() => Result} make
 * @returns {() => Result}
 */
function once(make) {
  /** @type {[Result] | undefined} */
  let made;
  return () => (made ??= [make()])[0];
}

/** @type {Map<string, Promise<any>>} */
const loading = new Map();
/** The scripts that have failed to load since this was last cleared. */
const failedLoads = new Set();

/**
 * The data of one of the site's scripts, or undefined if it cannot be had now.
 * @type {(path: string) => Promise<any>}
 */
function load(path) {
  const request = () =>
    new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: address(path) });
      // A host may answer with a page of its own, which loads and defines nothing.
      script.onload = script.onerror = () => {
        const data = Reflect.get(window, "kubeschemaData")?.[path];
        if (data === undefined) {
          loading.delete(path);
          failedLoads.add(path);
        }
        resolve(data);
      };
      document.head.append(script);
    });
  const data = loading.get(path) ?? request();
  loading.set(path, data);
  return data;
}

/**
 * @typedef {object} Releases
 * @property {string[]} sections The minors, newest first, as are the next two.
 * @property {string[]} compared
 * @property {string[]} searchable
 * @property {Record<string, string | null>} folders
 * @property {[kind: string, apiVersion: string, page: string, names: string, [section: string, marks: string][]][]} kinds
 */

/** @type {() => Promise<Releases>} */
async function loadReleases() {
  return (await load("site/releases.js")) ?? { sections: [], compared: [], searchable: [], folders: {}, kinds: [] };
}

/**
 * The steps of a path as any tool writes it: `a.b[0].c`, `/a/b/0/c` or `$.a.b[*]['c']`.
 * @type {(path: string) => string[]}
 */
function stepsOf(path) {
  // A map's key in brackets is one step, whatever it holds.
  return path.replace(/\[[^\]'"]+\]/g, "[0]").toLowerCase().split(/[./[\]'"]+/).filter(Boolean);
}

/** @type {(path: string) => string[]} */
function namesOf(path) {
  return stepsOf(path).filter((step) => !/^(\d+|[*$])$/.test(step));
}
