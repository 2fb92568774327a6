
// The search box.

/** A whole log that is pasted by mistake must not stall the page. */
const LONGEST_QUERY = 20_000;

/** @type {(result: Result, number: number) => HTMLAnchorElement} */
function resultOption({ title, detail, href, isDeprecated }, number) {
  const option = element("a", "", element("span", "", ...title, " ", isDeprecated && tag("deprecated", "none")), element("small", "", detail));
  return Object.assign(option, { href, id: `result-${number}`, role: "option", tabIndex: -1 });
}

/** @type {() => void} */
function setUpSearch() {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const list = /** @type {HTMLElement} */ (document.getElementById("results"));
  /** @type {HTMLAnchorElement[]} */
  let options = [];
  let selected = 0;
  let searching = Promise.resolve();

  /** @type {(open: boolean) => void} */
  const setOpen = (open) => {
    list.hidden = !open;
    input.ariaExpanded = String(open);
  };
  /** @type {(number: number) => void} */
  const select = (number) => {
    selected = (number + options.length) % options.length || 0;
    options.forEach((option, at) => (option.ariaSelected = String(at === selected)));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    options[selected]?.scrollIntoView({ block: "nearest" });
  };
  /** @type {() => void} */
  const update = () => {
    const [typed, query] = [input.value, input.value.trim().slice(0, LONGEST_QUERY)];
    list.ariaBusy = String(query !== "");
    [options, selected] = [[], 0];
    if (!query) return setOpen(false);
    searching = search(query, (results, isFinal, notices = []) => {
      if (input.value !== typed) return;
      // What the arrow keys have chosen stays chosen when more results arrive.
      const chosen = selected > 0 ? options[selected].href : "";
      options = results.map(resultOption);
      const hasFailed = isFinal && failedLoads.size > 0;
      const nothing = options.length || hasFailed ? [] : [element("div", "", isFinal ? "Nothing matches." : "Searching…")];
      list.replaceChildren(...notices.map((text) => notice(text)), ...options, ...nothing);
      list.ariaBusy = String(!isFinal);
      setOpen(document.activeElement === input);
      select(Math.max(0, options.findIndex((option) => option.href === chosen)));
    });
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", () => (void loadDirectory(), update()));
  input.addEventListener("blur", () => setOpen(false));
  // The input keeps the focus, or the list would close before a click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(selected + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter") {
      event.preventDefault();
      searching.then(() => options[selected]?.click());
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
