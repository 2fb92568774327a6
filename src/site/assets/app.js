// @ts-check
// Search, copy buttons and the field filter. Every page can be read without them.
"use strict";

/** @typedef {{kind: string, apiVersion: string, page: string, sections: string[]}} Entry */

/** @type {Entry[]} */
const catalog = Reflect.get(window, "kubeschemaCatalog") ?? [];
const root = new URL(document.documentElement.dataset.root || ".", location.href);
const MOST_RESULTS = 30;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/** @type {(entry: Entry, section: string, text: string) => HTMLAnchorElement} */
function pageLink(entry, section, text) {
  const link = element("a", text);
  link.href = new URL(`site/${section}/${entry.page}`, root).href;
  return link;
}

/**
 * The kinds that match every word: whole names first, then prefixes, and among equals the newest and most stable.
 * @type {(query: string) => Entry[]}
 */
function find(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {(entry: Entry) => number} */
  const distance = ({ kind }) => {
    const name = kind.toLowerCase();
    const tests = [words.includes(name), words.some((word) => name.startsWith(word)), words.some((word) => name.includes(word))];
    return [...tests, true].indexOf(true);
  };
  /** @type {(entry: Entry) => number} */
  const instability = ({ apiVersion }) => Number(/\d(alpha|beta)\d*$/.test(apiVersion));
  return catalog
    .filter((entry) => words.every((word) => `${entry.kind} ${entry.apiVersion}`.toLowerCase().includes(word)))
    .sort(
      (a, b) =>
        distance(a) - distance(b) ||
        instability(a) - instability(b) ||
        b.sections[0].localeCompare(a.sections[0], "en", { numeric: true }),
    )
    .slice(0, MOST_RESULTS);
}

/** @type {(entry: Entry, number: number) => HTMLAnchorElement} */
function searchResult(entry, number) {
  const { sections } = entry;
  const here = document.getElementById("served")?.dataset.section ?? "";
  const link = pageLink(entry, sections.includes(here) ? here : sections[0], entry.kind);
  const range = sections.length > 1 ? `${sections.at(-1)} to ${sections[0]}` : sections[0];
  link.append(element("small", `${entry.apiVersion} · ${range === "crds" ? "custom resource" : range}`));
  Object.assign(link, { id: `result-${number}`, role: "option", tabIndex: -1 });
  return link;
}

/** @type {() => void} */
function setUpSearch() {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const results = /** @type {HTMLElement} */ (document.getElementById("results"));
  /** @type {HTMLAnchorElement[]} */
  let links = [];
  let selected = 0;

  /** @type {(open: boolean) => void} */
  const show = (open) => {
    results.hidden = !open;
    input.ariaExpanded = String(open);
  };
  /** @type {(number: number) => void} */
  const select = (number) => {
    selected = (number + links.length) % links.length;
    links.forEach((link, at) => (link.ariaSelected = String(at === selected)));
    input.setAttribute("aria-activedescendant", links[selected]?.id ?? "");
    links[selected]?.scrollIntoView({ block: "nearest" });
  };
  /** @type {() => void} */
  const update = () => {
    const query = input.value.trim();
    links = query ? find(query).map(searchResult) : [];
    results.replaceChildren(...(links.length ? links : [element("div", "No kind has that name.")]));
    show(query !== "");
    select(0);
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("blur", () => show(false));
  // The input keeps the focus, or the list would close before a click lands.
  results.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(selected + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter") {
      links[selected]?.click();
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      input.focus();
    }
  });
  input.parentElement?.removeAttribute("hidden");
}

/** @type {() => void} */
function listReleases() {
  const served = document.getElementById("served");
  // Some hosts drop the extension from the address.
  const page = `${location.pathname.split("/").at(-1)?.replace(/\.html$/, "")}.html`;
  const entry = catalog.find((candidate) => candidate.page === page);
  if (!served || !entry) return;
  const links = entry.sections.map((section) => pageLink(entry, section, section));
  links.find((link) => link.textContent === served.dataset.section)?.setAttribute("aria-current", "page");
  served.replaceChildren(...links);
}

/** @type {() => void} */
function setUpSnippets() {
  const url = root.href.replace(/\/$/, "");
  // kubeconform takes a plain path for a tree on disk, and the snippet has it in single quotes.
  const shell = (root.protocol === "file:" ? decodeURIComponent(url.slice("file://".length)) : url).replaceAll("'", "'\\''");
  for (const base of document.querySelectorAll("[data-base]")) {
    base.textContent = base.getAttribute("data-base") === "shell" ? shell : url;
  }
  for (const code of document.querySelectorAll(".snippet code")) {
    const button = element("button", "Copy");
    button.ariaLive = "polite";
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // A page served over plain HTTP has no clipboard.
        getSelection()?.selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    code.closest("figure")?.querySelector("figcaption")?.append(button);
  }
}

/** @type {() => void} */
function setUpFilter() {
  const input = document.getElementById("filter");
  if (!(input instanceof HTMLInputElement)) return;
  const fields = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".field")]);
  const openAtFirst = new Set(fields.filter((field) => field.hasAttribute("open")));
  /** @type {() => void} */
  const update = () => {
    const query = input.value.trim().toLowerCase();
    const matches = new Set(fields.filter((field) => field.querySelector("b")?.textContent?.toLowerCase().includes(query)));
    const ancestors = new Set([...matches].flatMap(enclosingFields));
    for (const field of fields) {
      field.hidden = !ancestors.has(field) && ![field, ...enclosingFields(field)].some((shown) => matches.has(shown));
      field.toggleAttribute("open", query ? ancestors.has(field) : openAtFirst.has(field));
    }
    document.getElementById("no-fields")?.toggleAttribute("hidden", matches.size > 0);
  };
  input.addEventListener("input", update);
  // A link to a field must find it, whatever the filter hides.
  document.querySelector(".tree")?.addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement && input.value) {
      input.value = "";
      update();
    }
  });
  input.hidden = false;
}

/** @type {(field: HTMLElement) => HTMLElement[]} */
function enclosingFields(field) {
  const parent = field.parentElement;
  return parent?.matches(".field") ? [parent, ...enclosingFields(parent)] : [];
}

/** @type {() => void} */
function revealTarget() {
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  for (let panel = target?.closest("details"); panel; panel = panel.parentElement?.closest("details")) {
    panel.open = true;
  }
  target?.scrollIntoView();
}

setUpSearch();
listReleases();
setUpSnippets();
setUpFilter();
revealTarget();
window.addEventListener("hashchange", revealTarget);
