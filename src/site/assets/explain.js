
// Finds the field and the rule of this page's kind that an error is about. The path decides, and then the message.

/** How much better the message of a rule elsewhere must fit, to be taken before one on the field itself. */
const BONUS_OF_THE_FIELD = 0.2;

/**
 * @typedef {object} Explanation
 * @property {Place} [place]
 * @property {Use} [use] It may be shown further up, as a pod's rule about its containers is.
 * @property {string} [id] Without a use: the id that the error has.
 * @property {boolean} [isCutShort] Whether the path goes on to a field that the kind lacks.
 * @property {Use[]} [others] For an error without a path: the other rules that fit as well.
 */

/**
 * As far as an error's path leads. A chart's values put names of their own before it, and may hold only a part of an
 * object, as in `/web/livenessProbe/periodSeconds`.
 * @type {(path: string) => Reached}
 */
function locate(path) {
  const steps = stepsOf(path);
  const fromTop = [...steps.keys()].map((skipped) => walk(topPlace(), steps.slice(skipped)));
  if (steps.length === 0 || fromTop[0].place.parent) return walk(topPlace(), steps);
  const fromInside = steps.flatMap((step, skipped) => {
    const starts = allPlaces().filter((place) => place.parent && place.steps[0] === step);
    return starts.map((start) => walk(start.parent ?? start, steps.slice(skipped)));
  });
  const [best] = ranked([...fromTop, ...fromInside], ({ fields, isWhole }) => [-fields, !isWhole]);
  return best;
}

/** @type {(use: Use, id: string) => boolean} */
function hasId(use, id) {
  return idOf(use) === id || Boolean(use.rule.sameAs?.includes(id));
}

/**
 * The rules that a validator may report at a place: those above it, its own, and those beneath it, but none beside it.
 * @type {(place: Place) => Use[]}
 */
function usesOnTheWay(place) {
  const trail = [topPlace(), ...trailOf(place)];
  const near = [...trail, ...trail.flatMap(childrenOf)].flatMap(statementsAt).filter((use) => trail.includes(use.holder));
  const beneath = allPlaces().filter((one) => one !== place && (!place.parent || trailOf(one).includes(place)));
  return [...near, ...limitsAt(place), ...beneath.flatMap(statementsAt)];
}

/** @type {(one: Place, other: Place) => number} */
function distanceBetween(one, other) {
  const trails = [trailOf(one), trailOf(other)];
  return trails[0].length + trails[1].length - 2 * trails[0].filter((place) => trails[1].includes(place)).length;
}

/**
 * An approximation is told of as the nearest rule that it is a part of.
 * @type {(use: Use) => Use}
 */
function wholeOf(use) {
  const wholes = use.rule.partOf ? allUses().filter(({ rule }) => rule.id === use.rule.partOf) : [];
  return ranked(wholes, (whole) => [distanceBetween(whole.place, use.place)])[0] ?? use;
}

/**
 * Each use with how well it fits, without those that do not. A stated id must be the rule's.
 * @type {(uses: Use[], meaning: Meaning, id: string) => {use: Use, fit: number}[]}
 */
function fitting(uses, meaning, id) {
  // No schema has a rule for updates or a warning, and `check` always says the id.
  const possible = uses.filter((use) => (id ? hasId(use, id) : !use.rule.phase || !meaning.keyword));
  const texts = [...new Set(possible.map(({ rule }) => rule.text))];
  const fits = new Map(messageMatcher(texts)(meaning).map((fit, at) => [texts[at], fit]));
  const all = possible.map((use) => ({ use, fit: use.rule.text === meaning.words ? 2 : (fits.get(use.rule.text) ?? 0) }));
  return all.filter(({ fit }) => id || fit > 0);
}

/** @type {(reached: Reached, meaning: Meaning, id: string) => Use | undefined} */
function ruleAt({ place, depth }, meaning, id) {
  const trail = trailOf(place);
  const isOwn = (/** @type {Use} */ use) => use.place === place;
  // A keyword fails where it stands. An approximation may have it further down.
  const uses = usesOnTheWay(place).filter((use) => id || !meaning.keyword || isOwn(use) || use.rule.partOf);
  /** @type {(use: Use) => boolean} */
  const readsTheWay = ({ rule, holder }) => {
    const next = trail[trailOf(holder).length];
    return next !== undefined && Boolean(rule.expression?.includes(`self.${next.name}`));
  };
  const [best] = ranked(fitting(uses, meaning, id), ({ use, fit }) => [
    -(fit + (isOwn(use) ? BONUS_OF_THE_FIELD : 0)),
    use.holder === place && use.depth !== depth,
    // Containers and init containers have twin rules with the same words.
    !readsTheWay(use),
    distanceBetween(use.place, place),
    Boolean(use.rule.isLimit),
  ]);
  return best && wholeOf(best.use);
}

/** @type {(meaning: Meaning, id: string) => Explanation} */
function explainWithoutPath(meaning, id) {
  const name = stepsOf(meaning.field ?? "").at(-1);
  const places = name ? allPlaces().filter((place) => place.steps.at(-1) === name) : allPlaces();
  const all = fitting(places.flatMap((place) => [...statementsAt(place), ...limitsAt(place)]), meaning, id);
  // Most manifests have containers, few have the other lists of them, and none sets a status.
  const best = ranked(all, ({ use, fit }) => [-fit, /^status|(init|ephemeral)Containers/.test(use.place.path)]);
  const [use, ...others] = best.filter(({ fit }) => fit === best[0].fit).map((one) => wholeOf(one.use));
  return use ? { place: use.place, use, others: id ? [] : others } : { id: id || meaning.id };
}

/**
 * The path of the row to open: a missing field's own, or that of the object which has an unknown one. A validator's path
 * ends before either field, but `check`'s does not, and one that the visitor has typed may not.
 * @type {(path: string, message: string, meaning: Meaning, id: string) => string}
 */
function pathOfField(path, message, { field = "" }, id) {
  const [, parent = "", last = ""] = /^(?:(.*)[./])?([^./]*)$/.exec(path) ?? [];
  if (id === "decode/unknown-field") {
    const isNamed = message === "" || message === "unknown field" || message.split(/[\s'"`]+/).includes(last);
    return isNamed && !path.startsWith("/") ? parent : path;
  }
  return !path.startsWith("/") && `.${path}`.endsWith(`.${field}`) ? path : `${path}/${field}`;
}

/** @type {(error: {path: string, message: string, id: string, field?: string}) => Explanation} */
function explain({ path, message, id: statedId, field }) {
  // `check` has our own words, and a link has a rule's whole text.
  const meaning = statedId ? { words: message } : meaningOf(message);
  const id = statedId || (meaning.keyword ? "" : (meaning.id ?? ""));
  if (!path) return id.startsWith("decode/") && !statedId ? { id } : explainWithoutPath({ ...meaning, ...(field && { field }) }, id);

  const reached = path.startsWith(".") ? followLink(path.slice(1)) : locate(pathOfField(path, message, meaning, id));
  const { place, isWhole } = reached;
  const use = ruleAt(reached, meaning, id) ?? (statedId && !statedId.startsWith("decode/") ? explainWithoutPath(meaning, statedId).use : undefined);
  // An error at the whole object, or at a missing struct, is best shown at the field that has the rule.
  const isBeneath = use && isWhole && !statedId && distanceBetween(use.place, place) === trailOf(use.place).length - trailOf(place).length;
  return { place: isBeneath ? use.place : place, use, id: id || meaning.id, isCutShort: !isWhole };
}
