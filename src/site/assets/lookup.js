
// Reads the index of fields and rules (see site/search.rs), loading only the parts that a query needs.

/**
 * A directory's kinds by section and page. Each directory has objects of its own for them.
 * @type {WeakMap<Directory, Map<string, Kind>>}
 */
const kindsByPage = new WeakMap();

/** @type {(known: Directory, section: string) => Promise<{index: any, kindsAt: (gaps: number[]) => Kind[]}>} */
async function loadIndex(known, section) {
  const index = (await load(`site/search/${section}/index.js`)) ?? { pages: [], firstFields: [], ruleParts: 0 };
  const byPage = kindsByPage.get(known) ?? new Map(known.kinds.map((kind) => [`${kind.section}/${kind.page}`, kind]));
  kindsByPage.set(known, byPage);
  /** @type {(gaps: number[]) => Kind[]} */
  const kindsAt = (gaps) => {
    let position = 0;
    return gaps.flatMap((gap) => byPage.get(`${section}/${index.pages[(position += gap)]}`) ?? []);
  };
  return { index, kindsAt };
}

/** @typedef {{name: string, above: string, isDeprecated: boolean, kinds: Kind[]}} IndexedField */

/** @type {(known: Directory, start: string) => Promise<IndexedField[]>} */
async function fieldsStartingWith(known, start) {
  /** @type {(section: string) => Promise<IndexedField[]>} */
  const inSection = async (section) => {
    const { index, kindsAt } = await loadIndex(known, section);
    /** @type {string[]} */
    const firsts = index.firstFields;
    const needed = [...firsts.keys()].filter((at) => firsts[at] <= `${start}\uffff` && (firsts[at + 1] ?? start) >= start);
    const parts = await Promise.all(needed.map((at) => load(`site/search/${section}/fields-${at}.js`)));
    const entries = parts.flatMap((part) => part ?? []).filter(([name]) => name.toLowerCase().startsWith(start));
    return entries.map(([name, above, mark, gaps]) => ({ name, above, isDeprecated: mark === 1, kinds: kindsAt(gaps) }));
  };
  return (await Promise.all(known.searchable.map(inSection))).flat();
}

/**
 * The kinds in which each of the names is a field of the one before. The last may be only the start of a name.
 * @type {(known: Directory, names: string[]) => Promise<{kind: Kind, field: IndexedField}[]>}
 */
async function kindsWithPath(known, names) {
  const steps = await Promise.all(
    names.map(async (name, at) => {
      const fields = (await fieldsStartingWith(known, name)).filter(({ above }) => !at || above.toLowerCase() === names[at - 1]);
      const exact = fields.filter((field) => field.name.length === name.length);
      return exact.length || at < names.length - 1 ? exact : fields;
    }),
  );
  const earlier = steps.slice(0, -1).map((fields) => new Set(fields.flatMap((field) => field.kinds)));
  const found = (steps.at(-1) ?? []).flatMap((field) => field.kinds.map((kind) => ({ kind, field })));
  return found.filter(({ kind }) => earlier.every((kinds) => kinds.has(kind)));
}

/** @type {(known: Directory, name: string) => Promise<IndexedField[]>} */
async function fieldsNamed(known, name) {
  return (await fieldsStartingWith(known, name)).filter((field) => field.name.length === name.length);
}

/**
 * For each kind, how many of a path's names it has, each as a field of the one before. The others may be keys of maps, or
 * a chart's own. A path that starts at the object's top counts for half a name more.
 * @type {(known: Directory, names: string[]) => Promise<Map<Kind, number>>}
 */
async function reachOfPath(known, names) {
  /**
   * For each kind, and each name so far: the longest run of fields that ends in it.
   * @type {Map<Kind, Map<string, number>>}
   */
  const runs = new Map();
  const fieldsByStep = await Promise.all(names.map((name) => fieldsNamed(known, name)));
  for (const [at, fields] of fieldsByStep.entries()) {
    /** @type {Map<Kind, number>} */
    const longest = new Map();
    for (const { above, kinds } of fields) {
      for (const kind of kinds) {
        const before = above === "" ? 0.5 : (runs.get(kind)?.get(above.toLowerCase()) ?? 0);
        longest.set(kind, Math.max(before + 1, longest.get(kind) ?? 0));
      }
    }
    longest.forEach((length, kind) => runs.set(kind, (runs.get(kind) ?? new Map()).set(names[at], length)));
  }
  return new Map([...runs].map(([kind, lengths]) => [kind, Math.max(...lengths.values())]));
}

/** @typedef {{id: string, text: string, places: string[], kinds: () => Kind[]}} IndexedRule */
/** @typedef {{rules: IndexedRule[], match: ReturnType<typeof messageMatcher>}} RuleIndex */

/** @type {WeakMap<Directory, RuleIndex>} */
const ruleIndexes = new WeakMap();

/** @type {(known: Directory) => Promise<RuleIndex>} */
async function loadRules(known) {
  /** @type {(section: string) => Promise<IndexedRule[]>} */
  const inSection = async (section) => {
    const { index, kindsAt } = await loadIndex(known, section);
    const parts = await Promise.all(Array.from({ length: index.ruleParts }, (_, at) => load(`site/search/${section}/rules-${at}.js`)));
    const entries = parts.flatMap((part) => part ?? []);
    return entries.map(([id, text, places, gaps]) => ({ id, text, places: places.split(" "), kinds: once(() => kindsAt(gaps)) }));
  };
  const rules = (await Promise.all(known.searchable.map(inSection))).flat();
  // A part that failed to load before makes the list longer now.
  const earlier = ruleIndexes.get(known);
  const index = earlier?.rules.length === rules.length ? earlier : { rules, match: messageMatcher(rules.map((rule) => rule.text)) };
  ruleIndexes.set(known, index);
  return index;
}
