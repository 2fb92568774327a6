
// Finds the rule that a validator's message is about. For a single keyword, each validator has words of its own. Otherwise
// all quote the schema's message, so the rule is found by the pairs of words that the two share.

/** How much of a rule's message, or of what was typed, must be in the other. */
const ENOUGH_OF_MESSAGE = 0.6;
const ENOUGH_OF_QUERY = 0.8;

/**
 * What a message says, in the terms of this site.
 * @typedef {object} Meaning
 * @property {string} [id] One of `check`'s own ids, where no rule of the kind is broken.
 * @property {string} [field] The path, from the error's, to a field that is missing.
 * @property {RegExp} [keyword] For a single keyword: it matches the text of the rules that have it.
 * @property {string} [words] Otherwise: the rule's message, as far as it is quoted.
 */

const MUST_BE_SET = /^ must be set\b/;

/** @type {(relation: string, number: string) => Meaning} */
function bound(relation, number) {
  const digits = number.replaceAll(",", "").replace(/\.$/, "");
  // The decoder's limits are no rule of any field.
  if (/^-?(214748364[78]|922337203685477\d{4})$/.test(digits)) return { id: "decode/range" };
  return { keyword: new RegExp(`${relation} ${digits.replace(/[^\d-]/g, ".")}\\b`) };
}

/** @type {(listed: string) => Meaning} */
function choice(listed) {
  return { keyword: /must be (set; )?(one of |\S+$)/, words: `one of ${listed}` };
}

/**
 * A missing field has its rule's message in brackets, and a missing struct that of a field inside it.
 * @type {(name: string) => Meaning}
 */
function missing(name) {
  const [, field, inner, words] = /^(\S+)(?: \((?:(\S+): )?(.*)\))?$/.exec(name) ?? [];
  if (!field) return { words: name };
  const path = [field, inner].filter(Boolean).join(".");
  // These words say no more than that the field is required, and which values it takes.
  const isPlain = !words || /^(needed$|needed, as |one of |\S+$)/.test(words);
  return isPlain ? { field: path, keyword: MUST_BE_SET } : { field: path, words };
}

/**
 * The words of kubeconform and Helm, yaml-language-server, older Helm, Python's jsonschema and ajv. The first that fits counts.
 * @type {[RegExp, (...groups: string[]) => Meaning][]}
 */
const PHRASES = [
  [/^value must be one of (.*)|^Value is not accepted\. Valid values: (.*)/, choice],
  [/^[Vv]alue must be ['"]set(?:, and not .*)?['"]/, () => ({ keyword: MUST_BE_SET })],
  [/^[Vv]alue must be ['"](?:changed: |renamed: its key must be )?(.*?)['"]?\.?$|^'(.*)' was expected/, (words) => ({ words })],
  [/^[Mm]issing propert(?:y|ies):? ['"](.*?)(?:', '.*|['"]\.?)$|^'(.*)' is a required property|required property '(.*)'|^(\w+) is required$/, missing],
  [/^got null, want|^Required value/, () => ({ keyword: MUST_BE_SET, id: "decode/type" })],
  [/^got \w+, want \w|^Incorrect type|^Invalid type|^expected [\w ]+, but got|is not of type '|cannot unmarshal/, () => ({ id: "decode/type" })],
  [/^additional ?propert|^Property .* is not allowed|NOT have additional|unknown field/i, () => ({ id: "decode/unknown-field" })],
  [/could not find schema for|no matches for kind/, () => ({ id: "kind/unknown" })],
  [/^minLength: got 0, want 1$|minimum length of 1\.|^minItems: got 0, want 1$|too few items\. Expected 1 /, () => ({ keyword: /^ must be set\b|at least 1 / })],
  [/^min[a-zA-Z]*: got \S+, want (\S+)|below the minimum of (\S+)|minimum length of (\S+)|too few items\. Expected (\d+)|fewer properties than the required number of (\d+)/, (number) => bound("at least", number)],
  [/^max[a-zA-Z]*: got \S+, want (\S+)|above the maximum of (\S+)|maximum length of (\S+)|too many items\. Expected (\d+)|more properties than limit of (\d+)/, (number) => bound("at most", number)],
  [/^exclusiveMinimum: got \S+, want (\S+)|exclusive minimum of (\S+)/, (number) => bound("more than", number)],
  [/^exclusiveMaximum: got \S+, want (\S+)|exclusive maximum of (\S+)/, (number) => bound("less than", number)],
  [/^multipleOf: got \S+, want (\S+)|not divisible by (\S+)/, (number) => bound("multiple of", number)],
  [/does not match (?:the )?pattern(?: of)? (.*)/, (pattern) => ({ keyword: /that matches /, words: `text that matches ${pattern}` })],
  [/^items at \d+ and \d+ are equal|^Array has duplicate items|non-unique elements/, () => ({ keyword: /\btwice\b|uniqueItems/ })],
  [/^'?(?:oneOf|anyOf|not)'? failed|^Matches (?:multiple schemas|a schema that is not)/, () => ({ keyword: /a match for |(?:least|exactly) one of / })],
];

/** @type {(message: string) => Meaning} */
function meaningOf(message) {
  for (const [phrase, read] of PHRASES) {
    const groups = phrase.exec(message)?.slice(1).filter((group) => group !== undefined);
    if (groups) return read(...groups);
  }
  return { words: message };
}

/** @type {(text: string) => string[]} */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Validators and `check` lead into a message in different ways, so the lead does not count.
 * @type {(text: string) => Set<string>}
 */
function pairsOf(text) {
  const words = wordsOf(text.replace(/^\W*(?:must be (?:set; )?)?(?:a map whose keys are each )?/, ""));
  return new Set(words.length === 1 ? words : words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

/**
 * For a meaning, how well each of these rules' texts fits it: from 0, for not at all, to 1. Rare pairs count for more.
 * @type {(texts: string[]) => (meaning: Meaning) => number[]}
 */
function messageMatcher(texts) {
  // Validators print one demand of a message at a time.
  const demands = texts.map((text) => [text, ...text.split("; ")].map(pairsOf));
  /** @type {Map<string, number>} */
  const uses = new Map();
  demands.forEach(([whole]) => whole.forEach((pair) => uses.set(pair, (uses.get(pair) ?? 0) + 1)));
  /** @type {(pairs: Iterable<string>) => number} */
  const weight = (pairs) => [...pairs].reduce((sum, pair) => sum + Math.log(1 + texts.length / (uses.get(pair) ?? 1)), 0);
  return ({ keyword, words = "" }) => {
    const typed = pairsOf(words);
    const typedWeight = weight(typed);
    /** @type {(pairs: Set<string>) => number} */
    const likeness = (pairs) => {
      const shared = [...pairs].filter((pair) => typed.has(pair));
      if (shared.length === 0) return 0;
      const isEnough = weight(shared) >= weight(pairs) * ENOUGH_OF_MESSAGE || (shared.length > 1 && shared.length >= typed.size * ENOUGH_OF_QUERY);
      return isEnough ? (2 * weight(shared)) / (weight(pairs) + typedWeight) : 0;
    };
    return demands.map((all, at) => {
      const best = Math.max(...all.map(likeness));
      return keyword ? Number(keyword.test(texts[at])) * (words ? (1 + best) / 2 : 1) : best;
    });
  };
}

/** @typedef {{id: string, meaning: string, canBeSkipped: boolean}} IdEntry */

/**
 * What an id means that no kind has. The list ends with globs, of which the last matches any id.
 * @type {(entries: IdEntry[], id: string) => IdEntry | undefined}
 */
function entryFor(entries, id) {
  return entries.find((entry) => (entry.id.endsWith("*") ? id.startsWith(entry.id.slice(0, -1)) : entry.id === id));
}

/** @type {() => Promise<IdEntry[]>} */
async function loadIds() {
  return (await load("site/ids.js")) ?? [];
}
