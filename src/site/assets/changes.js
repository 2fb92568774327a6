
// The pages of upgrades.

/** @type {(releases: Releases) => void} */
function setUpPicker({ compared }) {
  const form = document.getElementById("picker");
  const to = form?.dataset.new ?? compared[0];
  if (!form || !compared.includes(to)) return;
  const from = form.dataset.old ?? compared[compared.indexOf(to) + 1] ?? compared.at(-2);
  const selects = [from, to].sort((a, b) => compared.indexOf(b) - compared.indexOf(a)).map((chosen) => {
    return element("select", "", ...compared.map((section) => new Option(section, section, false, section === chosen)));
  });
  const button = element("button", "", "Show the changes");
  form.append(element("label", "", "From ", selects[0]), element("label", "", "to ", selects[1]), button);
  form.addEventListener("change", () => (button.disabled = selects[0].value === selects[1].value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [older, newer] = ranked(selects, (select) => [-select.selectedIndex]);
    location.assign(address(`site/changes/${older.value}-${newer.value}.html`));
  });
  form.hidden = false;
}

/**
 * The counts of the rows that are shown, in the words of `kubeschema diff`.
 * @type {(shown: Record<string, number>) => string}
 */
function tallyOfChanges(shown) {
  const parts = [["breaking", "mayBreak"], ["deprecated"], ["new"], ["loosened", "mayLoosen"]].flatMap(([name, apart]) => {
    const unconfirmed = shown[apart] ?? 0;
    const count = (shown[name] ?? 0) + unconfirmed;
    return count ? [`${count} ${name}${unconfirmed ? ` (${unconfirmed} without an example)` : ""}`] : [];
  });
  return parts.join(", ") || "No changes";
}

/** @type {() => void} */
function setUpChangesFilter() {
  const [input, tally] = ["changes-filter", "tally"].map((id) => document.getElementById(id));
  if (!(input instanceof HTMLInputElement) || !tally) return;
  // An example names kinds and fields that its change does not touch.
  /** @type {(row: Element) => string} */
  const textOf = (row) => [...row.childNodes].map((part) => {
    if (!(part instanceof HTMLDetailsElement)) return part.textContent;
    return part.matches(".example") ? "" : [...part.children].slice(1).map((place) => place.textContent).join(" ");
  }).join(" ").toLowerCase();
  const sections = [...document.querySelectorAll("main section:has(.changes)")].map((section) => {
    const count = /** @type {Element} */ (section.querySelector("h2 .tag"));
    const rows = [...section.querySelectorAll(".changes > li")].map((row) => ({ row, text: textOf(row) }));
    // A page that is too large has fewer rows than changes.
    return { section, count, rows, total: count.textContent };
  });
  const wholeTally = tally.textContent;

  const filter = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** @type {Record<string, number>} */
    const shown = {};
    for (const { section, count, rows, total } of sections) {
      const left = rows.filter(({ row, text }) => !row.toggleAttribute("hidden", !words.every((word) => text.includes(word))));
      shown[section.id] = left.length;
      count.textContent = words.length ? String(left.length) : total;
      for (const part of [section, document.querySelector(`.tabs a[href="#${section.id}"]`)]) {
        part?.toggleAttribute("hidden", !left.length);
      }
    }
    tally.textContent = words.length ? `${tallyOfChanges(shown)} for this filter.` : wholeTally;
    document.getElementById("no-change-left")?.toggleAttribute("hidden", !words.length || Object.values(shown).some(Boolean));
  };
  // The address holds the filter, so that Back, a reload and a link all bring it back.
  const restore = () => {
    input.value = new URLSearchParams(location.search).get("filter") ?? "";
    filter();
  };
  input.addEventListener("input", () => {
    filter();
    const here = new URL(location.href);
    here.search = input.value ? String(new URLSearchParams({ filter: input.value })) : "";
    history.replaceState(history.state, "", here);
  });
  addEventListener("popstate", restore);
  restore();
  input.hidden = false;
}

setUpChangesFilter();
