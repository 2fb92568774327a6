
// A rule as a line that opens into its help, and the lists of all the kind's rules.

/** @type {Record<string, {style: string, short: string, title: string, help: string}>} */
const ENFORCEMENT = {
  full: { style: "full", short: "", title: "Enforced by the schema", help: "The schema enforces this in full" },
  partial: { style: "partial", short: "in part", title: "Partly enforced", help: "The schema enforces only a part of this" },
  no: { style: "none", short: "not in the schema", title: "Not enforced by the schema", help: "The schema cannot enforce this" },
  update: { style: "new", short: "on update", title: "On an update", help: "A schema cannot see a change, but kubeschema check --base does" },
  warning: { style: "", short: "warning", title: "Warnings", help: "The object is accepted, and kubeschema check warns of this" },
};
const PLACES_LISTED = 8;

/**
 * The rule's key in ENFORCEMENT.
 * @type {(rule: Rule) => string}
 */
function levelOf(rule) {
  return rule.phase ?? rule.enforced ?? "full";
}

/** @type {(place: Place) => string} */
function anchorOf(place) {
  return `#.${encodeURIComponent(place.path).replaceAll("%5B%5D", "[]")}`;
}

/**
 * Several statements may have one id, and then the text tells them apart.
 * @type {(use: Use) => string}
 */
function anchorOfUse(use) {
  const [id, { place, rule }] = [idOf(use), use];
  const isShared = [...usesAt(place), ...limitsAt(place)].some((other) => idOf(other) === id && other.rule.text !== rule.text);
  return `#${new URLSearchParams({ rule: id, find: `.${place.path}`, ...(isShared && { error: rule.text }) })}`;
}

/** @type {(subject: string, predicate: string) => (Node | string)[]} */
function sentence(subject, predicate) {
  return [element("b", "", subject), /[.!?]$/.test(predicate) ? predicate : `${predicate}.`];
}

/** @type {(use: Use) => string} */
function subjectOf({ place, holder, depth }) {
  return place.name + (place === holder ? "[]".repeat(depth) : "");
}

/**
 * How far the schema enforces a rule, why no further, and whether `check` runs it.
 * @type {(rule: Rule) => string}
 */
function enforcementInWords(rule) {
  const { reason, phase, isRunByCheck } = rule;
  if (phase && isRunByCheck === false) return "Neither a schema nor kubeschema check can run all of it.";
  const ofSchema = ENFORCEMENT[levelOf(rule)].help + (reason && !phase ? `: ${reason}.` : ".");
  if (phase || !rule.enforced || isRunByCheck === undefined) return ofSchema;
  return `${ofSchema} The command kubeschema check ${isRunByCheck ? "runs it" : "cannot run all of it either"}.`;
}

/** @type {(ids: string[]) => HTMLElement} */
function skipOptions(ids) {
  return element("code", "skip-option", ids.map((id) => `--skip-rule '${id.replaceAll("'", "'\\''")}'`).join(" "));
}

/** @type {(use: Use) => HTMLElement} */
function howToSkip(use) {
  const { author, phase, expression, sameAs = [] } = use.rule;
  const ids = [idOf(use), ...sameAs];
  // A source's single keywords and the decoder's syntax are in the schemas whatever is skipped.
  const isFixed = author !== undefined && author !== "user" && expression === undefined;
  const ofSchemas = [" or build. For publish, put ", element("code", "", `skipRules: ${JSON.stringify(ids)}`), " in kubeschema.yaml."];
  return element("p", "", "To skip it, pass ", skipOptions(ids), " to kubeschema check",
    ...(phase ? ["."] : isFixed ? [". It cannot be left out of the schemas."] : ofSchemas),
    author !== "user" && phase !== "warning" && " The API server will still check it.");
}

/** @type {(use: Use) => (HTMLElement | false | undefined)[]} */
function ruleHelp(use) {
  const { rule } = use;
  const id = idOf(use);
  const remarks = [
    enforcementInWords(rule),
    rule.gates && `It holds with the feature gate ${rule.gates.join(" and ")}.`,
    rule.read && "It was read from upstream's source, and no server has proven it.",
  ];
  return [
    examplesOf(use),
    element("p", "", remarks.filter(Boolean).join(" ")),
    Boolean(rule.expression) && element("pre", "expression", rule.expression),
    howToSkip(use),
    element("p", "", link(anchorOfUse(use), id, "id")),
  ];
}

/**
 * A disclosure whose content is made when it is first opened. `open` does that at once.
 * @type {(className: string, summary: HTMLElement, content: () => (Node | false | undefined)[]) =>
 *   {details: HTMLDetailsElement, open: () => void}}
 */
function disclosure(className, summary, content) {
  const details = element("details", className, summary);
  const fill = once(() => content().forEach((part) => part && details.append(part)));
  details.addEventListener("toggle", fill);
  return { details, open: () => ((details.open = true), fill()) };
}

/** @type {(use: Use) => {details: HTMLDetailsElement, open: () => void}} */
function ruleLine(use) {
  const { style, short } = ENFORCEMENT[levelOf(use.rule)];
  const summary = element("summary", "", ...sentence(subjectOf(use), use.rule.text), " ", short && tag(short, style));
  return disclosure("rule", summary, () => ruleHelp(use));
}

/**
 * The line for an id that no rule of the kind has, such as `decode/type`. It is open.
 * @type {(entry: IdEntry, id: string) => HTMLDetailsElement}
 */
function entryLine(entry, id) {
  const skip = entry.canBeSkipped && element("p", "", "To skip it, pass ", skipOptions([id]), " to kubeschema check.");
  const own = element("p", "", link(address(`site/ids.html#${entry.id}`), id, "id"));
  return Object.assign(element("details", "rule", element("summary", "", entry.meaning), skip, own), { open: true });
}

/**
 * The uses of each rule, by its id and its text, as `kubeschema rules` counts them. A rule may be enforced less at some
 * of its places, and the first use is the one that is enforced least.
 */
const listedRules = once(() => {
  /** @type {Map<string, Use[]>} */
  const byStatement = new Map();
  for (const use of allUses().filter(({ rule }) => rule.author !== "form")) {
    const statement = `${idOf(use)}\n${use.rule.text}`;
    if (!byStatement.get(statement)?.push(use)) byStatement.set(statement, [use]);
  }
  return [...byStatement.values()].map((uses) => ranked(uses, ({ rule }) => [["no", "partial", undefined].indexOf(rule.enforced)]));
});

/** @type {(uses: Use[]) => HTMLElement} */
function listedRule(uses) {
  const [first] = uses;
  const places = [...new Map(uses.map((use) => [use.place, use])).values()];
  const links = places.slice(0, PLACES_LISTED).map((use) => link(anchorOfUse(use), use.place.path || use.place.name));
  const more = places.length > PLACES_LISTED && `and ${places.length - PLACES_LISTED} more`;
  const hasShortfall = first.rule.phase ? first.rule.isRunByCheck === false : first.rule.enforced;
  return element("li", "", ...sentence(subjectOf(first), first.rule.text),
    element("small", "", element("code", "", idOf(first)), hasShortfall && ` · ${enforcementInWords(first.rule)}`),
    element("small", "places", ...links, more));
}

/** @type {() => void} */
function drawRuleLists() {
  for (const [level, { title, style }] of Object.entries(ENFORCEMENT)) {
    const rules = listedRules().filter(([first]) => levelOf(first.rule) === level);
    const summary = element("summary", "", title, " ", tag(String(rules.length), style));
    const { details } = disclosure("panel", summary, () => [element("ul", "rules", ...rules.map(listedRule))]);
    details.dataset.level = level;
    if (rules.length > 0) document.getElementById("rules")?.append(details);
  }
}
