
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

/** @type {(use: Use) => string} */
function anchorOfUse(use) {
  return `#${new URLSearchParams({ rule: idOf(use), find: `.${use.place.path}` })}`;
}

/** @type {(subject: string, predicate: string) => (Node | string)[]} */
function sentence(subject, predicate) {
  return [element("b", "", subject), /[.!?]$/.test(predicate) ? predicate : `${predicate}.`];
}

/** @type {(use: Use) => string} */
function subjectOf({ place, holder, depth }) {
  return place.name + (place === holder ? "[]".repeat(depth) : "");
}

/** @type {(value: unknown) => string[]} */
function yamlLines(value) {
  if (value === null || typeof value !== "object" || Object.keys(value).length === 0) {
    const isPlain = typeof value === "string" && /^[a-z/][\w./-]*$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value);
    return [isPlain ? value : JSON.stringify(value)];
  }
  if (Array.isArray(value)) return value.flatMap((item) => yamlLines(item).map((line, at) => (at ? "  " : "- ") + line));
  return Object.entries(value).flatMap(([key, inner]) => {
    const [name, lines] = [yamlLines(key)[0], yamlLines(inner)];
    const isNested = inner !== null && typeof inner === "object" && Object.keys(inner).length > 0;
    return isNested ? [`${name}:`, ...lines.map((line) => `  ${line}`)] : [`${name}: ${lines[0]}`];
  });
}

/**
 * An example as the part of a manifest that starts at the field which has the rule.
 * @type {(use: Use, example: unknown) => string}
 */
function exampleText({ rule, holder, depth }, example) {
  if (example === null && depth === 0) return `# ${holder.name} is left out`;
  const lists = holder.chain.slice(0, depth);
  const value = lists.reduceRight((inner, node) => (node.label.startsWith("list") ? [inner] : { key: inner }), example);
  return yamlLines(holder.parent ? { ...rule.examples?.beside, [holder.name]: value } : value).join("\n");
}

/** @type {(use: Use) => (HTMLElement | false | undefined)[]} */
function ruleHelp(use) {
  const { rule } = use;
  /** @type {(title: string, style: string, examples?: unknown[]) => HTMLElement | undefined} */
  const figure = (title, style, examples) =>
    examples &&
    element("figure", style, element("figcaption", "", title), element("pre", "", examples.map((one) => exampleText(use, one)).join("\n")));
  const id = idOf(use);
  const remarks = [
    ENFORCEMENT[levelOf(rule)].help + (rule.reason && !rule.phase ? `: ${rule.reason}.` : "."),
    rule.enforced && !rule.phase && rule.isRunByCheck && "The command kubeschema check runs it.",
    rule.partOf && `It is the part of ${rule.partOf} that a schema can check.`,
    rule.gates && `It holds with the feature gate ${rule.gates.join(" and ")}.`,
    rule.read && "It was read from upstream's source, and no server has proven it.",
  ];
  const canSkip = rule.author === undefined || rule.author === "user" || rule.expression !== undefined;
  const option = `--skip-rule '${id.replaceAll("'", "'\\''")}'`;
  return [
    rule.examples && element("div", "examples", figure("Fails", "fails", rule.examples.fails), figure("Passes", "passes", rule.examples.passes)),
    element("p", "", remarks.filter(Boolean).join(" ")),
    Boolean(rule.expression) && element("pre", "expression", rule.expression),
    canSkip &&
      element("p", "", "To skip it, build with ", element("code", "", option), ", or put ",
        element("code", "", `skipRules: [${JSON.stringify(id)}]`), " in kubeschema.yaml.",
        rule.author !== "user" && " The API server will still check it."),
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

/** @type {(rules: Rule[]) => HTMLElement} */
function ruleList(rules) {
  /** @type {Map<Rule, Use[]>} */
  const byRule = new Map(rules.map((rule) => [rule, []]));
  allUses().forEach((use) => byRule.get(use.rule)?.push(use));
  /** @type {(uses: Use[]) => HTMLElement} */
  const item = (uses) => {
    const places = uses.slice(0, PLACES_LISTED).map((use) => link(anchorOfUse(use), use.place.path || use.place.name));
    const more = uses.length > PLACES_LISTED && `and ${uses.length - PLACES_LISTED} more`;
    return element("li", "", ...sentence(subjectOf(uses[0]), uses[0].rule.text), element("small", "places", ...places, more));
  };
  return element("ul", "rules", ...[...byRule.values()].filter((uses) => uses.length).map(item));
}

/** @type {() => void} */
function drawRuleLists() {
  const ids = new Set(outline.rules.map((rule) => rule.id));
  const wholes = outline.rules.filter((rule) => rule.author !== "form" && !ids.has(rule.partOf ?? ""));
  for (const [level, { title }] of Object.entries(ENFORCEMENT)) {
    const rules = wholes.filter((rule) => levelOf(rule) === level);
    const { details } = disclosure("panel", element("summary", "", title), () => [ruleList(rules)]);
    if (rules.length > 0) document.getElementById("rules")?.append(details);
  }
}
