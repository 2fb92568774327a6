
// The places of the page's kind, from the outline in the page (see inventory/tree.rs), and the rules at each.

/**
 * @typedef {{name?: string, node?: number, required?: boolean, text?: number, since?: string, calledDeprecated?: string,
 *   fate?: string | {dropped: string[]}}} Slot
 * @typedef {{label: string, default?: unknown, deprecated?: string, values?: [string, string | null][],
 *   demands?: string[], rules?: number[], fields?: Slot[], element?: Slot}} OutlineNode
 * @typedef {{id: string, author?: string, field?: string, text: string, expression?: string, enforced?: string, phase?: string,
 *   reason?: string, gates?: string[], isRunByCheck?: boolean, read?: boolean, partOf?: string,
 *   examples?: {fails?: unknown[], passes?: unknown[], beside?: object}}} Rule
 * @typedef {{kinds: (Slot & {kind: string})[], nodes: OutlineNode[], rules: Rule[], texts: string[]}} Outline
 *
 * `chain` is the field's node, and then that of its items for as long as it is a list or a map.
 * @typedef {{name: string, steps: string[], path: string, slot: Slot, chain: OutlineNode[], parent?: Place,
 *   children?: Place[]}} Place
 *
 * A rule that is shown at `place`, and is on the node at `depth` in the chain of `holder`.
 * @typedef {{rule: Rule, place: Place, holder: Place, depth: number}} Use
 */

const outlineElement = document.getElementById("outline");
/** @type {Outline} */
const outline = JSON.parse(outlineElement?.textContent ?? '{"kinds": [], "nodes": [], "rules": [], "texts": []}');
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
  const places = [topPlace()];
  for (const place of places) {
    if (innermost(place).fields && places.length < MOST_PLACES && !recurs(place, place.parent)) {
      childrenOf(place).forEach((child) => places.push(child));
    }
  }
  return places;
});

/**
 * As far as a path leads. It may start with the kind's name, or with what a validator calls the object.
 * @type {(path: string) => {place: Place, isWhole: boolean}}
 */
function follow(path) {
  const steps = stepsOf(path);
  let [place, skips] = [topPlace(), 1];
  while (steps.length > 0) {
    const fitting = childrenOf(place).filter((child) => child.steps.length && child.steps.every((step, at) => step === steps[at]));
    const [child] = ranked(fitting, (one) => [-one.steps.length, !path.includes(one.name)]);
    if (!child && skips === 0) break;
    steps.splice(0, child ? child.steps.length : 1);
    [place, skips] = child ? [child, child.chain.length - 1] : [place, skips - 1];
  }
  // The key of a map may have dots and slashes.
  return { place, isWhole: steps.length === 0 || (place.chain.length > 1 && !innermost(place).fields) };
}

/**
 * The places whose paths end as this one does. Its last name may be only a part of theirs.
 * @type {(path: string) => Place[]}
 */
function findPlaces(path) {
  const names = namesOf(path);
  const last = names.at(-1);
  if (last === undefined) return [];
  /** @type {(place: Place) => boolean} */
  const endsSo = (place) => {
    if (!place.parent || !place.steps.at(-1)?.includes(last)) return false;
    const own = trailOf(place).flatMap((one) => one.steps);
    return names.slice(0, -1).every((name, at) => own[own.length - names.length + at] === name);
  };
  const { place, isWhole } = follow(path);
  const found = ranked(allPlaces().filter(endsSo), ({ steps }) => [steps.at(-1) !== last, !steps.at(-1)?.startsWith(last)]);
  return [...new Set(isWhole && place.parent && names.length > 1 ? [place, ...found] : found)];
}

/** @type {(node: OutlineNode) => Rule[]} */
function rulesOf(node) {
  return (node.rules ?? []).map((number) => outline.rules[number]);
}

/**
 * The place's own rules, and those of the object around it that point at it.
 * @type {(place: Place) => Use[]}
 */
function usesAt(place) {
  const own = place.chain.flatMap((node, depth) => {
    const staying = rulesOf(node).filter((rule) => !rule.field || !node.fields?.some((field) => field.name === rule.field));
    return staying.map((rule) => ({ rule, place, holder: place, depth }));
  });
  const holder = place.parent;
  if (!holder) return own;
  const pointing = rulesOf(innermost(holder)).filter((rule) => rule.field === place.name);
  return [...own, ...pointing.map((rule) => ({ rule, place, holder, depth: holder.chain.length - 1 }))];
}

const allUses = once(() => allPlaces().flatMap(usesAt));

/** @type {(use: Use) => string} */
function idOf({ rule, holder, depth }) {
  const parts = rule.author === "crd" ? [topPlace().name, holder.path + "[]".repeat(depth), rule.id] : [rule.id];
  return parts.filter(Boolean).join("/");
}

const matchOwnRules = once(() => messageMatcher(outline.rules.map((rule) => rule.text)));

/**
 * The place that an error is about, and the rule, as far as either can be told. `wanted` is a rule's id or its text.
 * @type {(error: string, wanted?: string) => {place?: Place, use?: Use}}
 */
function explain(error, wanted = "") {
  const [pointed] = ranked(pathsIn(error).map((path) => follow(path).place), (place) => [-trailOf(place).length]);
  const from = pointed ?? topPlace();
  const quoted = childrenOf(from).find(({ name }) => [...`'"`].some((mark) => error.includes(mark + name + mark)));
  const [place, trail] = [quoted ?? from, trailOf(quoted ?? from)];
  const scores = new Map(matchOwnRules()(error).map((score, at) => [outline.rules[at], score]));
  const words = new Set(wordsOf(error));
  /** @type {(use: Use) => number} */
  const shared = (use) => trailOf(use.place).filter((one) => trail.includes(one)).length;
  // A validator may report a rule above or beneath the field that has it, but not beside it.
  /** @type {(use: Use) => boolean} */
  const isOnTheWay = (use) => shared(use) >= Math.min(trailOf(use.holder).length, trail.length);
  const uses = [...new Set([topPlace(), ...trail, ...childrenOf(place)])].flatMap(usesAt).concat(allUses());
  const named = wanted ? uses.filter((use) => [idOf(use), use.rule.text].includes(wanted)) : [];
  const fitting = named.length ? named : uses.filter((use) => scores.get(use.rule) && isOnTheWay(use));
  const [use] = ranked(fitting, (one) => {
    const isNear = one.place === place || one.holder === place || words.has(one.place.name.toLowerCase());
    return [-(scores.get(one.rule) ?? 0) * (isNear ? 1.5 : 1), -shared(one), !isNear];
  });
  return { place: use?.place ?? (place.parent && place), use };
}
