
// The places of the page's kind, from the outline in the page (see inventory/tree.rs), and the rules at each.

/**
 * @typedef {{name?: string, node?: number, required?: boolean, text?: number, since?: string, calledDeprecated?: string,
 *   fate?: string | {dropped: string[]}}} Slot
 * @typedef {{label: string, default?: unknown, deprecated?: string, values?: [string, string | null][],
 *   demands?: string[], keywords?: string[], rules?: number[], fields?: Slot[], element?: Slot}} OutlineNode
 * @typedef {{id: string, author?: string, field?: string, text: string, expression?: string, enforced?: string, phase?: string,
 *   reason?: string, gates?: string[], isRunByCheck?: boolean, read?: boolean, partOf?: string, sameAs?: string[], isLimit?: boolean}} Rule
 * @typedef {{kinds: (Slot & {kind: string})[], nodes: OutlineNode[], rules: Rule[], texts: string[], stages: Stage[]}} Outline
 *
 * `chain` is the field's node, and then that of its items for as long as it is a list or a map.
 * @typedef {{name: string, steps: string[], path: string, slot: Slot, chain: OutlineNode[], parent?: Place,
 *   children?: Place[], limits?: Use[]}} Place
 *
 * A rule that is shown at `place`, and is on the node at `depth` in the chain of `holder`.
 * @typedef {{rule: Rule, place: Place, holder: Place, depth: number}} Use
 */

const outlineElement = document.getElementById("outline");
/** @type {Outline} */
const outline = JSON.parse(outlineElement?.textContent ?? '{"kinds": [], "nodes": [], "rules": [], "texts": [], "stages": []}');
/** A list can hold itself, and references can multiply places. */
const DEEPEST_LIST = 8;
const MOST_PLACES = 200_000;

/** @type {(slot: Slot, name: string, parent?: Place) => Place} */
function makePlace(slot, name, parent) {
  const chain = [outline.nodes[slot.node ?? 0]];
  for (let last = chain[0]; last.element && !last.fields && chain.length < DEEPEST_LIST; chain.push(last)) {
    last = outline.nodes[last.element.node ?? 0];
  }
  const above = parent?.parent ? `${parent.path}${"[]".repeat(parent.chain.length - 1)}.` : "";
  return { name, steps: stepsOf(name), path: parent ? above + name : "", slot, chain, parent };
}

const topPlace = once(() => makePlace(outline.kinds[0], outline.kinds[0].kind));

/** @type {(place: Place) => OutlineNode} */
function innermost(place) {
  return place.chain[place.chain.length - 1];
}

/** @type {(place: Place) => Place[]} */
function childrenOf(place) {
  return (place.children ??= (innermost(place).fields ?? []).map((slot) => makePlace(slot, slot.name ?? "", place)));
}

/**
 * From the kind's first field down to this one.
 * @type {(place: Place) => Place[]}
 */
function trailOf(place) {
  return place.parent ? [...trailOf(place.parent), place] : [];
}

/** The nearest first. A type that holds itself is followed once. */
const allPlaces = once(() => {
  /** @type {(place: Place, above: Place | undefined) => boolean} */
  const recurs = (place, above) => {
    const node = innermost(place);
    const isSameType = above && /^[A-Z]/.test(node.label) && innermost(above).label === node.label;
    return above !== undefined && (isSameType || innermost(above) === node || recurs(place, above.parent));
  };
  const [places, entered] = [[topPlace()], new Set()];
  for (const place of places) {
    // The same type may have other rules further down, and each rule must be somewhere.
    const isNew = !entered.has(innermost(place));
    if (innermost(place).fields && (isNew || (places.length < MOST_PLACES && !recurs(place, place.parent)))) {
      entered.add(innermost(place));
      childrenOf(place).forEach((child) => places.push(child));
    }
  }
  return places;
});

/**
 * Where a path has led: through how many `fields`, and then `depth` steps into the last one's lists and maps.
 * @typedef {{place: Place, fields: number, depth: number, isWhole: boolean}} Reached
 */

/** @type {(place: Place, steps: string[]) => Place | undefined} */
function childAt(place, steps) {
  const fitting = childrenOf(place).filter((child) => child.steps.length && child.steps.every((step, at) => step === steps[at]));
  return ranked(fitting, (child) => [-child.steps.length])[0];
}

/** @type {(start: Place, steps: string[]) => Reached} */
function walk(start, steps) {
  let [place, fields, depth, rest] = [start, 0, 0, steps];
  while (rest.length > 0) {
    const child = childAt(place, rest);
    // The key of a map may have dots and slashes, and so be several steps.
    const isInKey = place.chain.some(({ label }) => label.startsWith("map")) && rest.some((_, at) => childAt(place, rest.slice(at)));
    const isElement = fields > 0 && (depth < place.chain.length - 1 || isInKey) && (place.chain[depth].label.startsWith("map") || !/[a-z]/.test(rest[0]));
    if (!child && !isElement) break;
    rest = rest.slice(child ? child.steps.length : 1);
    [place, fields, depth] = child ? [child, fields + 1, 0] : [place, fields, Math.min(depth + 1, place.chain.length - 1)];
  }
  const holdsAnything = fields > 0 && !innermost(place).fields && place.chain.some(({ label }) => /^(map|any|object)/.test(label));
  return { place, fields, depth, isWhole: rest.length === 0 || holdsAnything };
}

/**
 * As far as a path leads. It may start with the kind's name, or with what a validator calls the object.
 * @type {(path: string) => Reached}
 */
function follow(path) {
  const steps = stepsOf(path);
  const [whole, shortened] = [walk(topPlace(), steps), walk(topPlace(), steps.slice(1))];
  return whole.fields || !shortened.fields ? whole : shortened;
}

/**
 * The place of a link, whose path has the names as they are written. Two fields may differ only in case.
 * @type {(path: string) => Reached}
 */
function followLink(path) {
  const place = allPlaces().find((one) => one.path === path);
  return place ? { place, fields: trailOf(place).length, depth: 0, isWhole: true } : walk(topPlace(), stepsOf(path));
}

/**
 * The places whose paths end as this one does, or else have its names in this order. Its last name may be only a part of theirs.
 * @type {(path: string) => Place[]}
 */
function findPlaces(path) {
  const names = namesOf(path.replace(/\s+/g, "."));
  const [above, last] = [names.slice(0, -1), names.at(-1)];
  if (last === undefined) return [];
  const ending = allPlaces().filter((place) => place.parent && place.steps.at(-1)?.includes(last));
  const stepsAbove = (/** @type {Place} */ place) => trailOf(place).flatMap((one) => one.steps).slice(0, -1);
  const adjacent = ending.filter((place) => above.length === 0 || stepsAbove(place).slice(-above.length).join() === above.join());
  /** @type {(place: Place) => boolean} */
  const hasInOrder = (place) => stepsAbove(place).reduce((found, step) => found + Number(step === above[found]), 0) === above.length;
  const { place, isWhole } = follow(path);
  const isWholePath = isWhole && place.parent && names.length > 1;
  const all = adjacent.length || isWholePath ? adjacent : ending.filter(hasInOrder);
  const found = ranked(all, ({ steps }) => [steps.at(-1) !== last, !steps.at(-1)?.startsWith(last)]);
  return [...new Set(isWholePath ? [place, ...found] : found)];
}

/** @type {(node: OutlineNode) => Rule[]} */
function rulesOf(node) {
  return (node.rules ?? []).map((number) => outline.rules[number]);
}

/**
 * The place's own rules, and those of the object around it that point at it, with their approximations.
 * @type {(place: Place) => Use[]}
 */
function statementsAt(place) {
  const own = place.chain.flatMap((node, depth) => {
    const staying = rulesOf(node).filter((rule) => !rule.field || !node.fields?.some((field) => field.name === rule.field));
    return staying.map((rule) => ({ rule, place, holder: place, depth }));
  });
  const holder = place.parent;
  if (!holder) return own;
  const pointing = rulesOf(innermost(holder)).filter((rule) => rule.field === place.name);
  return [...own, ...pointing.map((rule) => ({ rule, place, holder, depth: holder.chain.length - 1 }))];
}

const ruleIds = new Set(outline.rules.map((rule) => rule.id));

/**
 * The rules that are shown at a place. An approximation is not, since its rule is.
 * @type {(place: Place) => Use[]}
 */
function usesAt(place) {
  return statementsAt(place).filter(({ rule }) => !ruleIds.has(rule.partOf ?? ""));
}

const allUses = once(() => allPlaces().flatMap(usesAt));

/**
 * What a CRD or a spec demands of the place by single keywords. `check` has an id for each, as it has for a rule.
 * @type {(place: Place) => Use[]}
 */
function limitsAt(place) {
  /** @type {(id: string, demand: string, depth: number) => Use} */
  const limit = (id, demand, depth) => ({ rule: { id, text: ` ${demand}`, author: "crd", isLimit: true }, place, holder: place, depth });
  const values = innermost(place).values?.map(([value]) => value);
  return (place.limits ??= [
    ...place.chain.flatMap((node, depth) => (node.demands ?? []).map((demand, at) => limit(node.keywords?.[at] ?? "", demand, depth))),
    ...(place.slot.required ? [limit("required", "must be set", 0)] : []),
    ...(values ? [limit("enum", `must be one of ${values.join(", ")}`, place.chain.length - 1)] : []),
  ]);
}

/**
 * What `check` calls a value that the decoder refuses, by the id of the syntax.
 * @type {Record<string, string>}
 */
const DECODER_IDS = { "int-or-string": "type", "micro-time": "time" };

/**
 * The id that `check` prints, and that `--skip-rule` takes.
 * @type {(use: Use) => string}
 */
function idOf({ rule, holder, depth }) {
  if (rule.author === "form") return `decode/${DECODER_IDS[rule.id] ?? rule.id}`;
  const parts = rule.author === "crd" ? [topPlace().name, holder.path + "[]".repeat(depth), rule.id] : [rule.id];
  return parts.filter(Boolean).join("/");
}
