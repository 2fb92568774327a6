
// What search offers for a query: rules, kinds, projects and fields.

/** @typedef {{title: (Node | string)[], detail: string, href: string, isDeprecated?: boolean}} Result */

const MOST_KINDS = 12;
const MOST_OF_OTHERS = 6;
/** Fewer words are names, and more are a message. */
const WORDS_IN_A_MESSAGE = 3;

/** @type {(kind: Kind, wishes?: Record<string, string>) => string} */
function pageOf(kind, wishes) {
  if (kind.marks.includes("p")) return address(`crds/${kind.page}.json`);
  const own = isThisPage(kind) ? "" : address(`site/${kind.section}/${kind.page}.html`);
  return own + (wishes ? `#${new URLSearchParams(wishes)}` : own ? "" : "#main");
}

/** @type {(kind: Kind) => boolean} */
function isThisPage(kind) {
  return kind.section === pageSection && kind.page === outlineElement?.dataset.page;
}

/** @type {(kind: Kind) => string} */
function whereIs({ kind, apiVersion, section, project }) {
  return `${kind} ${apiVersion} · ${project || section}`;
}

/**
 * For what many kinds share: this page's kind, and else a well-known one.
 * @type {(kinds: Kind[]) => Kind[]}
 */
function byFame(kinds) {
  const isEveryday = (/** @type {Kind} */ { kind }) => ["Pod", "Deployment", "Service"].includes(kind);
  return ranked(kinds, (kind) => [!isThisPage(kind), ...standing(kind).slice(0, 5), !isEveryday(kind), !kind.hasShortName, kind.kind.length]);
}

/** @type {(known: Directory, path: string, named: Kind[], find?: string) => Promise<Result[]>} */
async function fieldResults(known, path, named, find) {
  const names = namesOf(path).slice(-8);
  if (names.join("").length < 2) return [];
  let found = await kindsWithPath(known, names);
  // A path may end in the key of a map.
  while (found.length === 0 && names.length > 2 && names.pop()) found = await kindsWithPath(known, names);
  /** @type {Map<Kind, IndexedField[]>} */
  const byKind = new Map();
  for (const { kind, field } of found.filter(({ kind }) => named.length === 0 || named.includes(kind))) {
    byKind.set(kind, [...(byKind.get(kind) ?? []), field]);
  }
  const isLeftOut = (/** @type {Kind} */ kind) => isThisPage(kind) && !find;
  return byFame([...byKind.keys()].filter((kind) => !isLeftOut(kind))).slice(0, MOST_OF_OTHERS).map((kind) => {
    const fields = byKind.get(kind) ?? [];
    const [{ name, above }] = fields;
    const title = fields.length === 1 && above ? `${above}.${name}` : name;
    const isDeprecated = fields.every((field) => field.isDeprecated);
    return { title: [element("b", "", title)], detail: `field of ${whereIs(kind)}`, href: pageOf(kind, { find: find ?? path }), isDeprecated };
  });
}

/** @type {(path: string) => Result[]} */
function ownFieldResults(path) {
  return (outlineElement ? findPlaces(path) : []).slice(0, MOST_OF_OTHERS).map((place) => ({
    title: [element("b", "", place.path)],
    detail: `field on this page · ${place.chain[0].label}`,
    href: anchorOf(place),
    isDeprecated: deprecationOf(place) !== undefined,
  }));
}

/** @type {(rules: IndexedRule[], named: Kind[], find: string) => Result[]} */
function ruleResults(rules, named, find) {
  /** @type {Map<string, Result>} */
  const results = new Map();
  for (const { id, text, place, kinds } of rules) {
    const [kind] = byFame(kinds().filter((own) => named.length === 0 || named.includes(own)));
    if (!kind || results.has(id + text)) continue;
    const detail = [id || "rule", whereIs(kind)].join(" · ");
    results.set(id + text, { title: sentence(place || kind.kind, text), detail, href: pageOf(kind, { rule: id || text, find }) });
    if (results.size === MOST_OF_OTHERS) break;
  }
  return [...results.values()];
}

/** @type {(known: Directory, query: string) => Promise<Result[]>} */
async function idResults(known, query) {
  const tokens = query.toLowerCase().split(/[\s'"()]+|[,:]\s/).map((token) => token.replace(/^\[|\]$(?<!\[\])/g, "")).filter(Boolean);
  const isOneWord = tokens.length === 1;
  if (!(isOneWord ? /\w[/-]|^quantity|^base64/ : /\w\/\w/).test(query)) return [];
  const { rules } = await loadRules(known);
  const found = rules.filter(({ id }) => (isOneWord ? id.toLowerCase().includes(tokens[0]) : id.includes("/") && tokens.includes(id.toLowerCase())));
  // A CRD's ids follow from their places, so the index has none.
  const [id, name] = /\b([A-Z]\w*)\/(?:\S+\/)?(?:rule-\d+|list-map-keys|format|pattern|multipleOf)\b/.exec(query) ?? [];
  const custom = known.kinds.filter((kind) => kind.kind === name && kind.section === CRDS && !kind.marks.includes("p"));
  return [
    ...byFame(custom).map((kind) => ({ title: [element("b", "", id)], detail: `rule · ${whereIs(kind)}`, href: pageOf(kind, { rule: id ?? "" }) })),
    ...ruleResults(ranked(found, (rule) => [!tokens.includes(rule.id.toLowerCase())]), [], isOneWord ? "" : query),
  ];
}

/**
 * A kind's own page knows its places, so where the error names the kind, that page explains it.
 * @type {(known: Directory, query: string) => Promise<Result[]>}
 */
async function errorResults(known, query) {
  const { heading, errors } = errorsIn(query);
  const { rules, match } = await loadRules(known);
  const named = kindsNamedIn(known.kinds, heading, query).slice(0, 3);
  /** @type {(error: string) => Promise<Result[]>} */
  const explanations = async (error) => {
    const [scores, words, [path = ""]] = [match(error), new Set(wordsOf(error)), pathsIn(error)];
    const withPath = path && !named.length ? (await kindsWithPath(known, namesOf(path).slice(-8))).map(({ kind }) => kind) : [];
    const fitting = [...rules.keys()].filter((at) => scores[at] > 0);
    const best = ranked(fitting, (at) => [-scores[at] * (words.has(rules[at].place.toLowerCase()) ? 1.5 : 1), !rules[at].kinds().some(isThisPage)]);
    const own = named.filter((kind) => !kind.marks.includes("p") && path).map((kind) => {
      return { title: [element("b", "", error)], detail: `error in ${whereIs(kind)}`, href: pageOf(kind, { find: error }) };
    });
    const found = [named.length ? named : [...new Set(withPath)], []].map((kinds) => ruleResults(best.map((at) => rules[at]), kinds, error));
    if (own.length) return errors.length > 1 ? own.slice(0, 1) : [own[0], ...found[0]];
    return [...(found.find((some) => some.length) ?? []), ...(await fieldResults(known, path, [], error))];
  };
  return (await Promise.all(errors.slice(0, MOST_OF_OTHERS).map(explanations))).flat();
}

/**
 * The rules that profiles add, which are on no kind's page.
 * @type {(known: Directory, query: string) => Result[]}
 */
function profileRuleResults({ profileRules }, query) {
  const scores = messageMatcher(profileRules.map((rule) => rule.text))(query);
  const isNamed = (/** @type {number} */ at) => query.split(/[\s'"()[\]:,]+/).includes(profileRules[at].id);
  const found = [...profileRules.keys()].filter((at) => isNamed(at) || scores[at] > 0);
  return ranked(found, (at) => [!isNamed(at), -scores[at], !query.includes(profileRules[at].place)]).slice(0, MOST_OF_OTHERS).map((at) => {
    const { id, place, text, profile, page } = profileRules[at];
    return { title: sentence(place, text), detail: `${id} · profile ${profile}`, href: address(`${page}#${encodeURIComponent(id)}`) };
  });
}

/** @type {(kind: Kind, release: string) => Result} */
function kindResult(kind, release) {
  const { sections, marks } = kind;
  const range = sections.length > 1 ? `${sections.at(-1)} to ${sections[0]}` : sections[0];
  const notes = [kind.apiVersion, kind.project || range, kind.isElsewhere && `not in ${release}`, marks.includes("o") && "off by default", marks.includes("p") && "schema only"];
  return { title: [kind.kind], detail: notes.filter(Boolean).join(" · "), href: pageOf(kind), isDeprecated: marks.includes("d") };
}

/**
 * Gives the results that need no index first, and then all of them.
 * @type {(query: string, show: (results: Result[], isFinal: boolean) => void) => Promise<void>}
 */
async function search(query, show) {
  const known = await loadDirectory();
  const typed = query.toLowerCase();
  const kinds = findKinds(known.kinds, query).slice(0, MOST_KINDS);
  const [exact, others] = [true, false].map((wanted) => {
    return kinds.filter(({ distance }) => (distance === 0) === wanted).map(({ kind }) => kindResult(kind, known.release));
  });
  const topics = ranked(known.topics.filter(({ name }) => name.toLowerCase().includes(typed)), ({ name, what }) => [name !== typed, what.startsWith("API"), name.length]);
  const [wholeTopics, someTopics] = [true, false].map((wanted) => {
    const own = topics.slice(0, 3).filter(({ name }) => (name.toLowerCase() === typed) === wanted);
    return own.map(({ name, what, page }) => ({ title: [name], detail: what, href: address(page) }));
  });
  const isByKindsName = kinds.length > 0 && kinds[0].distance < 2;
  const near = [...exact, ...wholeTopics];
  const far = isByKindsName ? [...others, ...someTopics] : [...someTopics, ...others];
  show([...near, ...far], false);

  const isMessage = query.split(/\s+/).length >= WORDS_IN_A_MESSAGE;
  // kubectl explain's `deployment.spec.replicas`, or `svc ports`.
  const [, first = "", rest = ""] = /^(\w+)[\s./]+(\S+)$/.exec(query) ?? [];
  const named = known.kinds.filter((kind) => kind.names.includes(first.toLowerCase()));
  const path = /\s/.test(query) ? "" : query;
  const [ids, errors, inNamed, anywhere] = await Promise.all([
    idResults(known, query),
    isMessage ? errorResults(known, query) : [],
    named.length ? fieldResults(known, rest, named, rest) : [],
    fieldResults(known, path, []),
  ]);
  const fields = [...inNamed, ...ownFieldResults(path), ...anywhere];
  const added = profileRuleResults(known, query);
  const rules = /pod.security|\bpolicy\b/i.test(query) ? [...added, ...ids, ...errors] : [...ids, ...errors, ...added];
  const ordered = query.includes("/") || isMessage ? [...rules, ...fields] : [...fields, ...ids];
  const isWholeField = fields.some(({ title: [name] }) => name instanceof Node && stepsOf(name.textContent ?? "").at(-1) === namesOf(query).at(-1));
  show(isWholeField ? [...near, ...ordered, ...far] : [...near, ...far, ...ordered], true);
}
