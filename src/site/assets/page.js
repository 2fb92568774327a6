
// The smaller parts of pages, and the start of it all.

/** @type {(releases: Releases) => void} */
function listReleases({ kinds }) {
  // Some hosts drop the extension from the address.
  const page = location.pathname.split("/").at(-1)?.replace(/\.html$/, "");
  const chips = kinds.find((kind) => kind[2] === page)?.[4].map(([section, marks]) => {
    const chip = link(address(`site/${section}/${page}.html`), section, marks.includes("d") ? "deprecated" : "");
    if (section === pageSection) chip.ariaCurrent = "page";
    // The visitor stays at the same field.
    chip.addEventListener("click", () => (chip.hash = location.hash));
    return chip;
  });
  if (chips) document.getElementById("served")?.replaceChildren(...chips);
}

/** @type {(releases: Releases) => void} */
function setUpSnippets({ folders }) {
  for (const [name, folder] of Object.entries(folders).filter(([, folder]) => folder)) {
    document.querySelectorAll(`[data-with="${name}"] [data-folder]`).forEach((blank) => (blank.textContent = folder));
    document.querySelectorAll(`[data-with="${name}"]`).forEach((line) => line.removeAttribute("hidden"));
    document.querySelectorAll(`[data-without="${name}"]`).forEach((line) => line.remove());
  }
  document.querySelectorAll("[data-with][hidden]").forEach((line) => line.remove());
  const url = root.href.replace(/\/$/, "");
  // kubeconform takes a plain path for a tree on disk, and the snippet has it in single quotes.
  const shell = (root.protocol === "file:" ? decodeURIComponent(url.slice("file://".length)) : url).replaceAll("'", "'\\''");
  for (const base of document.querySelectorAll("[data-base]")) {
    base.textContent = base.getAttribute("data-base") === "shell" ? shell : url;
  }
  for (const code of document.querySelectorAll(".snippet code")) {
    const button = element("button", "", "Copy");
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
function setUpNarrowing() {
  const input = document.getElementById("narrow");
  if (!(input instanceof HTMLInputElement)) return;
  const items = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-filtered]")]);
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const item of items) {
      const text = `${item.textContent} ${item.dataset.filtered}`.toLowerCase();
      item.hidden = !words.every((word) => text.includes(word));
    }
    for (const group of document.querySelectorAll("[data-filtered-group]")) {
      group.toggleAttribute("hidden", !group.querySelector("[data-filtered]:not([hidden])"));
    }
    document.getElementById("nothing-left")?.toggleAttribute("hidden", items.some((item) => !item.hidden));
  });
  input.hidden = false;
}

/**
 * Adds to each rule on a profile's page the kinds that have it, and where (see site/profiles.rs).
 * @type {() => Promise<void>}
 */
async function listProfilePlaces() {
  const section = document.getElementById("rules");
  if (!section?.dataset.profile) return;
  /** @type {[{kinds: string[][], parents: string[], rules: Record<string, [number, [number, string][]][]>} | undefined, Releases]} */
  const [data, releases] = await Promise.all([load(`site/profiles/${section.dataset.profile}.js`), loadReleases()]);
  if (!data) return section.querySelector("ul")?.before(notice("The rules' kinds and paths could not be loaded."));
  const { release } = section.dataset;
  // The release's first kind of a name is in its stable version. A custom kind's page may be of another version than the profile's.
  const served = releases.kinds.filter((kind) => kind[4].some(([own]) => own === release));
  /** @type {(kinds: string[], path: string) => HTMLElement} */
  const pathLink = (kinds, path) => {
    const [page] = ranked(served.filter(([kind]) => kinds.includes(kind)), ([kind]) => [!["Pod", "Deployment"].includes(kind)]);
    const text = path || "the whole object";
    return page ? link(address(`site/${release}/${page[2]}.html#.${path.replace(/\[\]$/, "")}`), text) : element("span", "", text);
  };
  for (const item of section.querySelectorAll("li")) {
    for (const [position, paths] of data.rules[item.id] ?? []) {
      const kinds = data.kinds[position];
      const links = paths.map(([parent, field]) => pathLink(kinds, data.parents[parent] + field));
      item.append(element("small", "places kinds", element("strong", "", kinds.join(", ")), ...links));
    }
  }
  // The lists have pushed the rule that the address names out of sight.
  section.querySelector(":target")?.scrollIntoView();
}

setUpSearch();
listProfilePlaces();
setUpNarrowing();
setUpKind();
loadReleases().then((releases) => {
  visitorsRelease(releases.sections);
  [listReleases, setUpPicker, setUpSnippets].forEach((setUp) => setUp(releases));
});
