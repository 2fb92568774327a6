
// Reads the index of fields and rules (see site/search.rs), loading only the parts that a query needs.

/** @type {Map<string, (gaps: number[]) => Kind[]>} */
const kindReaders = new Map();

/** @type {(known: Directory, section: string) => Promise<{index: any, kindsAt: (gaps: number[]) => Kind[]}>} */
async function loadIndex(known, section) {
  const index = await load(`site/search/${section}/index.js`);
  if (index && known === directory && !kindReaders.has(section)) {
    const byPage = new Map(known.kinds.filter((kind) => kind.section === section).map((kind) => [kind.page, kind]));
    kindReaders.set(section, (gaps) => {
      let position = 0;
      return gaps.flatMap((gap) => byPage.get(index.pages[(position += gap)]) ?? []);
    });
  }
  return { index: index ?? { firstFields: [], ruleParts: 0 }, kindsAt: kindReaders.get(section) ?? (() => []) };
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

/** @typedef {{id: string, text: string, place: string, kinds: () => Kind[]}} IndexedRule */

/** @type {{rules: IndexedRule[], match: (query: string) => number[]} | undefined} */
let ruleIndex;

/** @type {(known: Directory) => Promise<NonNullable<typeof ruleIndex>>} */
async function loadRules(known) {
  /** @type {(section: string) => Promise<IndexedRule[]>} */
  const inSection = async (section) => {
    const { index, kindsAt } = await loadIndex(known, section);
    const parts = await Promise.all(Array.from({ length: index.ruleParts }, (_, at) => load(`site/search/${section}/rules-${at}.js`)));
    return parts.flatMap((part) => part ?? []).map(([id, text, place, gaps]) => ({ id, text, place, kinds: once(() => kindsAt(gaps)) }));
  };
  const rules = (await Promise.all(known.searchable.map(inSection))).flat();
  if (ruleIndex?.rules.length !== rules.length) ruleIndex = { rules, match: messageMatcher(rules.map((rule) => rule.text)) };
  return ruleIndex;
}
