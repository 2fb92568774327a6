
// The tree of a kind's fields. Only what is opened is drawn, so the largest kind opens as fast as the smallest.

/** @typedef {{element: HTMLElement, open: () => void, rules: Map<Use, ReturnType<typeof ruleLine>>}} Row */

/** An object's own rules are folded if there are more, or they would push its fields out of sight. */
const RULES_UNFOLDED = 4;
const MATCHES_LISTED = 40;

/** @type {Map<Place, Row>} */
const rows = new Map();
/**
 * By path: the version of the project that brought the field.
 * @type {Map<string, string>}
 */
let arrivals = new Map();

/** @type {(place: Place) => string | undefined} */
function deprecationOf({ slot, chain }) {
  return chain[0].deprecated ?? slot.calledDeprecated;
}

/** @type {(place: Place) => (Node | string | false | undefined)[]} */
function heading(place) {
  const { slot, chain } = place;
  const since = slot.since ?? arrivals.get(place.path);
  const tags = [
    slot.required && tag("required", "partial"),
    deprecationOf(place) && tag("deprecated", "none"),
    "default" in chain[0] && tag(`default ${JSON.stringify(chain[0].default)}`),
    since && tag(`new in ${since}`, "new"),
    typeof slot.fate === "object" && tag("discarded"),
    rulesOf(chain[0]).some((rule) => rule.phase === "update" && !rule.field) && tag("limited on update", "new"),
  ];
  const own = Object.assign(link(anchorOf(place), "#", "anchor"), { ariaLabel: `Link to ${place.path}`, title: place.path });
  return [element("b", "", place.name), " ", element("i", "", chain[0].label), ...tags.flatMap((one) => (one ? [" ", one] : [])), " ", own];
}

/** @type {(slot: Slot) => string | undefined} */
function treatmentInWords({ fate: treatment }) {
  if (treatment === "unchecked") return "On create, the server checks little more than names and types here.";
  if (typeof treatment !== "object") return undefined;
  const unless = treatment.dropped.length ? `unless the feature gate ${treatment.dropped.join(" or ")} is on` : "on create";
  return `The server discards this field ${unless}.`;
}

/**
 * What is said of the place, apart from its fields. The lines of its rules are added to `lines`.
 * @type {(place: Place, lines: Row["rules"]) => HTMLElement}
 */
function about(place, lines) {
  const { slot, chain } = place;
  const description = place.parent && slot.text !== undefined ? outline.texts[slot.text] : "";
  const advice = place.parent && chain[0].deprecated;
  const texts = [description, advice && !description.includes(advice) && `Deprecated: ${advice}`, treatmentInWords(slot)];
  const values = (innermost(place).values ?? []).flatMap(([value, meaning]) => [
    element("dt", "", element("code", "", value || '""')),
    element("dd", "", meaning),
  ]);
  /** @type {(use: Use) => HTMLElement} */
  const draw = (use) => {
    const line = ruleLine(use);
    lines.set(use, line);
    return line.details;
  };
  // The heading and the list of values show the other two.
  const limits = limitsAt(place).filter(({ rule }) => !["required", "enum"].includes(rule.id));
  const demands = limits.map((use) => (use.rule.id ? draw(use) : element("div", "limit", ...sentence(subjectOf(use), use.rule.text))));
  const rules = usesAt(place).map(draw);
  const isFolded = innermost(place).fields && rules.length > (place.parent ? RULES_UNFOLDED : 0);
  const title = `${count(rules.length, "rule")} on ${place.parent ? place.name : "the whole object"}`;
  return element("div", "about",
    ...texts.map((text) => text && element("p", "", text)),
    values.length > 0 && element("dl", "", ...values),
    ...demands,
    ...(isFolded ? [element("details", "folded", element("summary", "", title), ...rules)] : rules));
}

/** @type {(place: Place) => HTMLElement} */
function drawRow(place) {
  /** @type {Row["rules"]} */
  const rules = new Map();
  const content = () => [about(place, rules), ...childrenOf(place).map(drawRow)];
  const { details, open } = innermost(place).fields
    ? disclosure("field", element("summary", "head", ...heading(place)), content)
    : { details: element("div", "field", element("div", "head", ...heading(place)), ...content()), open: () => {} };
  details.id = `.${place.path}`;
  rows.set(place, { element: details, open, rules });
  return details;
}

/**
 * Opens the way to a place, and there a rule's line. A line that the place does not have, and any notice, are added to
 * its row until the next place is opened.
 * @type {(place: Place, wanted?: Use | HTMLElement, notice?: HTMLElement) => void}
 */
function reveal(place, wanted, notice) {
  document.querySelectorAll(".passing").forEach((earlier) => earlier.remove());
  document.querySelectorAll(".target").forEach((earlier) => earlier.classList.remove("target"));
  trailOf(place).forEach((one) => rows.get(one)?.open());
  const row = rows.get(place);
  if (!row) return;
  let own = wanted instanceof HTMLElement ? wanted : undefined;
  if (wanted && !(wanted instanceof HTMLElement)) {
    const isWanted = (/** @type {Use} */ { rule, holder, depth }) => rule === wanted.rule && holder === wanted.holder && depth === wanted.depth;
    const line = [...row.rules].find(([use]) => isWanted(use))?.[1] ?? ruleLine(wanted);
    line.open();
    own = line.details;
  }
  for (const added of [own, notice]) {
    if (!added || added.isConnected) continue;
    added.classList.add("passing");
    row.element.querySelector(".about")?.prepend(added);
  }
  own?.closest("details.folded")?.setAttribute("open", "");
  [row.element, own].forEach((one) => one?.classList.add("target"));
  row.element.scrollIntoView();
  own?.scrollIntoView({ block: "nearest" });
  const focused = /** @type {HTMLElement | null} */ ((own ?? row.element).querySelector("summary, .anchor"));
  focused?.focus({ preventScroll: true });
}

/** @type {(...parts: (Node | string)[]) => HTMLElement} */
function notice(...parts) {
  return Object.assign(element("div", "notice", ...parts), { role: "status" });
}

/** @type {(what: string, name: string, rest?: string) => HTMLElement} */
function noticeOfLack(what, name, rest = "") {
  const owner = pageSection === CRDS ? `This version of ${topPlace().name}` : `In Kubernetes ${pageSection}, ${topPlace().name}`;
  return notice(`${owner} has no ${what} `, element("code", "", name), `.${rest}`);
}

/** @type {(path: string, nearest: Place) => HTMLElement} */
function noticeOfNoField(path, nearest) {
  return noticeOfLack("field", path, nearest.parent ? " This is the nearest that it has." : "");
}

/** @type {(others: Use[]) => HTMLElement} */
function noticeOfOthers(others) {
  const links = others.slice(0, PLACES_LISTED).map((use) => link(anchorOfUse(use), use.place.path || use.place.name));
  const more = others.length > PLACES_LISTED && `and ${others.length - PLACES_LISTED} more`;
  return notice("The message has no path, and also fits these fields:", element("small", "places", ...links, more));
}

/** @type {(error: {path: string, message: string, id: string, field?: string}) => Promise<void>} */
async function showError(error) {
  const { place = topPlace(), use, id, isCutShort, others } = explain(error);
  const entry = !use && id ? entryFor(await loadIds(), id) : undefined;
  let remark;
  if (isCutShort) remark = noticeOfNoField(error.path.replace(/^\./, ""), place);
  else if (others?.length) remark = noticeOfOthers(others);
  else if (id && entry?.id === "*") remark = noticeOfLack("rule", id);
  else if (!use && !entry) remark = notice("No rule here has the words ", element("code", "", error.message), ".");
  reveal(place, use ?? (entry && id ? entryLine(entry, id) : undefined), remark);
}

/** @type {(query: string) => Place[]} */
function showMatches(query) {
  const [box, found] = [document.getElementById("matches"), findPlaces(query.trim())];
  /** @type {(place: Place) => HTMLElement} */
  const item = (place) =>
    element("li", "", link(anchorOf(place), place.path), " ", element("i", "", place.chain[0].label), " ",
      deprecationOf(place) && tag("deprecated", "none"));
  const more = found.length > MATCHES_LISTED && element("li", "", `and ${found.length - MATCHES_LISTED} more`);
  const list = element("ul", "", ...found.slice(0, MATCHES_LISTED).map(item), more);
  box?.replaceChildren(found.length ? list : element("p", "", "No field has that name or path."));
  box?.toggleAttribute("hidden", query.trim() === "");
  return found;
}

/**
 * The address ends in `#.PATH`, or has wishes: a path to `find`, the id of a `rule`, an `error`'s message, and for one
 * without a path the name of its `field`. `find` may also be a whole error.
 * @type {(input: HTMLInputElement) => void}
 */
function followAddress(input) {
  const hash = location.hash.slice(1);
  if (hash.startsWith(".")) {
    const path = new URLSearchParams(`path=${hash.slice(1)}`).get("path") ?? "";
    const { place, isWhole } = followLink(path);
    return reveal(place, undefined, isWhole ? undefined : noticeOfNoField(path, place));
  }
  const wishes = new URLSearchParams(hash);
  const [query, id, message, field] = ["find", "rule", "error", "field"].map((name) => wishes.get(name) ?? "");
  if (/\s/.test(query) && !message) return void showError({ ...(readErrors(query)[0] ?? readLoosely(query)), ...(id && { id }) });
  if (id || message) return void showError({ path: query, message, id, field });
  if (!query) return;
  input.value = query;
  const found = showMatches(query);
  if (found.length === 1 || follow(query).place === found[0]) reveal(found[0]);
  else document.getElementById("fields")?.scrollIntoView();
}

/** @type {() => Promise<void>} */
async function setUpKind() {
  const [tree, input] = [document.getElementById("tree"), document.getElementById("filter")];
  if (!outlineElement || !tree || !(input instanceof HTMLInputElement)) return;
  const { page = "", project } = outlineElement.dataset;
  arrivals = new Map(Object.entries((project && (await load(`site/projects/${project}.js`))?.[page]) ?? {}));
  const since = document.getElementById("since");
  if (since && arrivals.has("")) {
    since.textContent = arrivals.get("") ?? "";
    [since, since.previousElementSibling].forEach((one) => one?.removeAttribute("hidden"));
  }

  /** @type {Row} */
  const top = { element: tree, open: () => {}, rules: new Map() };
  rows.set(topPlace(), top);
  tree.append(about(topPlace(), top.rules), ...childrenOf(topPlace()).map(drawRow));
  childrenOf(topPlace()).forEach((place) => place.name === "spec" && rows.get(place)?.open());
  drawRuleLists();
  tree.hidden = input.hidden = false;

  input.addEventListener("input", () => showMatches(input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // Or the key would go on to close the field that gets the focus.
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector("#matches a"))?.click();
  });
  window.addEventListener("hashchange", () => followAddress(input));
  // A link to where the address points already changes nothing by itself.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) followAddress(input);
  });
  if (document.getElementById(location.hash.slice(1))?.matches("section")) location.replace(location.hash);
  followAddress(input);
}
