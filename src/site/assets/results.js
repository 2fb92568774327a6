
// What search offers for a query: kinds, projects and fields, and the rules that errors.js finds.

/** @typedef {{title: (Node | string)[], detail: string, href: string, isDeprecated?: boolean}} Result */

const MOST_KINDS = 12;
const MOST_OF_OTHERS = 6;
/** Fewer words are names, and more are a message. */
const WORDS_IN_A_MESSAGE = 3;
/** More words are never the names of a kind and its fields. */
const MOST_WORDS = 8;
const MOST_ERRORS = 30;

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

/** @type {(kind: Kind) => boolean} */
function isEveryday({ kind, section }) {
  return section !== CRDS && ["Pod", "Deployment", "Service"].includes(kind);
}

/**
 * For what many kinds share: this page's kind, and else a well-known one.
 * @type {(kinds: Kind[]) => Kind[]}
 */
function byFame(kinds) {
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

/**
 * Words as the names of fields, of which `liveness probe` is one. The last may be only the start of a name, or a map's key.
 * @type {(known: Directory, words: string[]) => Promise<IndexedField[][]>}
 */
async function fieldsForWords(known, words) {
  for (let length = words.length; length > 0; length--) {
    const name = words.slice(0, length).join("");
    const exact = await fieldsNamed(known, name);
    const fields = exact.length || length < words.length ? exact : await fieldsStartingWith(known, name);
    if (fields.length) return [fields, ...(await fieldsForWords(known, words.slice(length)))];
  }
  return words.length ? [[]] : [];
}

/**
 * For words such as `deployment resources limits`: the fields that the words name in this order, in the kind that one of them names.
 * @type {(known: Directory, query: string) => Promise<Result[]>}
 */
async function wordResults(known, query) {
  const words = query.toLowerCase().split(/[\s.]+/);
  if (!/^[\w.]+( +[\w.]+)+$/.test(query) || words.length > MOST_WORDS) return [];
  /** @type {(name: string[], rest: string[]) => Promise<Result[]>} */
  const inKind = async (name, rest) => {
    const named = known.kinds.filter((kind) => kind.names.includes(name.join("")));
    if (name.length > 0 && named.length === 0) return [];
    const steps = await fieldsForWords(known, rest);
    const kindsOf = (/** @type {IndexedField[]} */ fields) => fields.flatMap((field) => field.kinds);
    const withAll = (/** @type {IndexedField[][]} */ some) =>
      some.map((fields) => new Set(kindsOf(fields))).reduce((kinds, having) => kinds.filter((kind) => having.has(kind)), name.length ? named : known.kinds);
    if (steps.length > 2 && withAll(steps).length === 0) steps.pop();
    return byFame(steps.length ? withAll(steps) : []).slice(0, MOST_OF_OTHERS).map((kind) => {
      const find = steps.map((fields) => fields.find((field) => field.kinds.includes(kind))?.name).join(".");
      return { title: [element("b", "", find)], detail: `field of ${whereIs(kind)}`, href: pageOf(kind, { find }) };
    });
  };
  // The kind comes first, perhaps in several words, or last, or not at all.
  const splits = [...words.keys()].slice(1).reverse().map((at) => [words.slice(0, at), words.slice(at)]);
  const [last, none] = [[words.slice(-1), words.slice(0, -1)], [[], words]];
  const found = await Promise.all([...splits, last, none].map(([name, rest]) => inKind(name, rest)));
  return found.find((some) => some.length) ?? [];
}

/** @type {(kind: Kind, release: string) => Result} */
function kindResult(kind, release) {
  const { sections, marks } = kind;
  const range = sections.length > 1 ? `${sections.at(-1)} to ${sections[0]}` : sections[0];
  const notes = [kind.apiVersion, kind.project || range, kind.isElsewhere && `not in ${release}`, marks.includes("o") && "off by default", marks.includes("p") && "schema only"];
  return { title: [kind.kind], detail: notes.filter(Boolean).join(" · "), href: pageOf(kind), isDeprecated: marks.includes("d") };
}

/**
 * A manifest's `kind: Deployment` as the words that find the kind, and a field's `replicas:` without its colon.
 * @type {(query: string) => string}
 */
function withoutYaml(query) {
  const [, kind] = /(?:^|[\s{,])"?kind"?:\s*["']?(\w+)/i.exec(query) ?? [];
  const [, apiVersion] = /(?:^|[\s{,])"?apiVersion"?:\s*["']?([\w./-]+)/i.exec(query) ?? [];
  return [kind, apiVersion].filter(Boolean).join(" ") || query.replace(/^(?:- )?(\S+):$/, "$1");
}

/**
 * Gives the results that need no index first, and then all of them, with what the visitor should know of them.
 * @type {(pasted: string, show: (results: Result[], isFinal: boolean, notices?: string[]) => void) => Promise<void>}
 */
async function search(pasted, show) {
  failedLoads.clear();
  const { profileReleases, sections } = await loadDirectory();
  const typedRelease = pasted.split(/\s+/).map((word) => word.replace(/^v?(1\.\d+)$/, "v$1")).find((word) => sections.includes(word));
  const errors = readErrors(pasted);
  const isTyped = errors.length === 0 && pasted.split(/\s+/).length <= MOST_WORDS && /\s/.test(pasted);
  const release = releaseIn(pasted) ?? profileReleases.get(/profiles\/([^/]+)\//.exec(pasted)?.[1] ?? "") ?? (isTyped ? typedRelease : undefined);
  const known = await loadDirectory(release);

  let results;
  if (errors.length > 0) {
    show([], false);
    const all = await Promise.all(errors.slice(0, MOST_ERRORS).map((error) => errorResults(known, error, pasted)));
    results = all.flatMap((some) => (errors.length > 1 ? some.slice(0, 1) : some));
  } else {
    const query = withoutYaml(isTyped && typedRelease ? pasted.replace(/(^|\s)v?1\.\d+(?=\s|$)/, "").trim() : pasted);
    results = await queryResults(known, query, (early) => show(early, false));
  }
  const notices = [
    failedLoads.size > 0 && "The search index could not be loaded, so results may be missing. Type on to try again.",
    release && release !== "master" && known.release && release !== known.release && `This site has no Kubernetes ${release}. These are from ${known.release}.`,
    errors.length > MOST_ERRORS && `These are the first ${MOST_ERRORS} of ${errors.length} errors.`,
  ];
  show(results, true, notices.flatMap((one) => one || []));
}

/** @type {(known: Directory, query: string, showEarly: (results: Result[]) => void) => Promise<Result[]>} */
async function queryResults(known, query, showEarly) {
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
  showEarly([...near, ...far]);

  const isMessage = query.split(/\s+/).length >= WORDS_IN_A_MESSAGE;
  // kubectl explain's `deployment.spec.replicas`, or `svc ports`.
  const [, first = "", rest = ""] = /^(\w+)[\s./]+(\S+)$/.exec(query) ?? [];
  const named = known.kinds.filter((kind) => kind.names.includes(first.toLowerCase()));
  const path = /\s/.test(query) ? "" : query;
  const [ids, errors, inNamed, byWords, anywhere] = await Promise.all([
    idResults(known, query),
    isMessage ? errorResults(known, readLoosely(query), query) : [],
    named.length ? fieldResults(known, rest, named, rest) : [],
    wordResults(known, query),
    fieldResults(known, path, []),
  ]);
  const inKind = inNamed.length ? inNamed : byWords;
  const fields = [...inKind, ...ownFieldResults(path), ...anywhere];
  const ordered = inKind.length === 0 && (query.includes("/") || isMessage) ? [...ids, ...errors, ...fields] : [...fields, ...ids, ...errors];
  const isWholeField = fields.some(({ title: [name] }) => name instanceof Node && stepsOf(name.textContent ?? "").at(-1) === namesOf(query).at(-1));
  return isWholeField ? [...near, ...ordered, ...far] : [...near, ...far, ...ordered];
}
