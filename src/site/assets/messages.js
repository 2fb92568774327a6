
// Reads what a validator has printed. Each words its errors in its own way, but all quote the schema's message, so a
// rule is found by the pairs of words that the two share. Rare pairs count for more.

/** How much of a rule's message, or of what was typed, must be in the other. */
const ENOUGH_OF_MESSAGE = 0.6;
const ENOUGH_OF_QUERY = 0.8;

/** @type {(text: string) => string[]} */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @type {(text: string) => Set<string>} */
function pairsOf(text) {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

/**
 * For a query, how well it matches each of these messages: 0 if it does not.
 * @type {(messages: string[]) => (query: string) => number[]}
 */
function messageMatcher(messages) {
  // Validators print one demand of a message at a time.
  const demands = messages.map((message) => [message, ...message.split("; ")].map(pairsOf));
  /** @type {Map<string, number>} */
  const uses = new Map();
  demands.forEach(([whole]) => whole.forEach((pair) => uses.set(pair, (uses.get(pair) ?? 0) + 1)));
  /** @type {(pairs: Iterable<string>) => number} */
  const weight = (pairs) => [...pairs].reduce((sum, pair) => sum + Math.log(1 + messages.length / (uses.get(pair) ?? 1)), 0);
  return (query) => {
    const typed = pairsOf(query);
    /** @type {(pairs: Set<string>) => number} */
    const score = (pairs) => {
      const shared = [...pairs].filter((pair) => typed.has(pair));
      if (shared.length === 0) return 0;
      const share = weight(shared) / weight(pairs);
      const isEnough = share >= ENOUGH_OF_MESSAGE || (shared.length > 1 && shared.length >= typed.size * ENOUGH_OF_QUERY);
      return isEnough ? weight(shared) * share : 0;
    };
    return demands.map((all) => Math.max(...all.map(score)));
  };
}

/**
 * What may be a path in an object. A file's name looks the same, so the caller tries each.
 * @type {(text: string) => string[]}
 */
function pathsIn(text) {
  const tokens = text.split(/[\s,;()`]+|::/).map((token) => token.replace(/^[^\w$/.]+|[^\w\]]+$/g, ""));
  return tokens.filter((token) => /[./]\w/.test(token) && !/:\/\/|\.(json|ya?ml)\b/.test(token));
}

/**
 * A line may hold several errors, each after a pointer. The heading names the file and the kind.
 * @type {(text: string) => {heading: string, errors: string[]}}
 */
function errorsIn(text) {
  const [heading, ...errors] = text.split(/(?=\bat '(?:\/[^']*)?':)/);
  if (errors.length === 0) return { heading: text.split(/['"]|\$\./)[0], errors: [text] };
  return { heading, errors: errors.map((error) => error.replace(/[\s-]+$/, "")) };
}
