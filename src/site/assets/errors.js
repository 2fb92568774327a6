
// What search offers for a pasted error or an id. It chooses the kind, and that kind's page then finds the field and the rule.

/** The kinds that are offered for an error that names none. */
const MOST_GUESSES = 3;
/** A message that fits a profile's rule this well is taken to be that rule's. */
const SURE_FIT = 0.8;
const LONGEST_PATH = 24;

/**
 * A CRD's ids follow from their places, as in `Kite/spec.size/minimum`, so the index has none.
 * @type {(known: Directory, id: string) => Kind[]}
 */
function kindsOfCustomId(known, id) {
  const [, name] = /^([A-Z]\w*)\/(?:\S+\/)?(?:rule-\d+|list-[a-z-]+|(?:min|max|exclusive|unique)\w+|\w+Of|enum|format|required|union|pattern|not)$/.exec(id) ?? [];
  return byFame(known.kinds.filter((kind) => kind.kind === name && kind.section === CRDS));
}

/** @type {(kind: Kind, error: PastedError) => Result} */
function errorResult(kind, { path, message, id }) {
  const title = path && path !== "/" ? [element("b", "", path), `: ${message}`] : [message || id];
  const wishes = Object.entries({ rule: id, find: path, error: message }).filter(([, value]) => value);
  return { title, detail: `${id || "error"} in ${whereIs(kind)}`, href: pageOf(kind, Object.fromEntries(wishes)) };
}

/** @type {(entry: IdEntry, id?: string) => Result} */
function entryResult(entry, id = entry.id) {
  return { title: [element("b", "", id), `: ${entry.meaning}`], detail: "id of kubeschema check", href: address(`site/ids.html#${entry.id}`) };
}

/** @type {(rules: IndexedRule[], named: Kind[], name?: string) => Result[]} */
function ruleResults(rules, named, name = "") {
  /** @type {Result[]} */
  const results = [];
  for (const { id, text, places, kinds } of rules) {
    const [kind] = byFame(kinds().filter((own) => named.length === 0 || named.includes(own)));
    if (!kind) continue;
    const place = places.find((own) => own.toLowerCase() === name);
    const wishes = { ...(id && { rule: id }), ...(place && { field: place }), error: text };
    results.push({ title: sentence(place ?? (places[0] || kind.kind), text), detail: `${id || "rule"} · ${whereIs(kind)}`, href: pageOf(kind, wishes) });
    if (results.length === MOST_OF_OTHERS) break;
  }
  return results;
}

/**
 * The rules that profiles add, which are on no kind's page.
 * @type {(known: Directory, error: PastedError, pasted: string) => Result[]}
 */
function profileRuleResults({ profileRules }, error, pasted) {
  const meaning = meaningOf(error.message);
  const fits = messageMatcher(profileRules.map((rule) => rule.text))({ words: meaning.words });
  const steps = stepsOf(`${error.path}.${meaning.field ?? ""}`);
  const all = profileRules.map((rule, at) => ({ ...rule, fit: fits[at] }));
  const found = all.filter(({ id, fit }) => (error.id ? id === error.id : fit >= SURE_FIT));
  const best = ranked(found, ({ profile, place, fit }) => [!pasted.includes(`profiles/${profile}/`), -fit, -steps.lastIndexOf(stepsOf(place)[0])]);
  return best.slice(0, MOST_GUESSES).map(profileRuleResult);
}

/** @type {(rule: ProfileRule) => Result} */
function profileRuleResult({ id, place, text, profile, page }) {
  return { title: sentence(place, text), detail: `${id} · profile ${profile}`, href: address(`${page}#${encodeURIComponent(id)}`) };
}

/**
 * The indexed rules that an error may be about, the likeliest first.
 * @type {(known: Directory, meaning: Meaning, id: string, steps: string[]) => Promise<{rule: IndexedRule, fit: number}[]>}
 */
async function rulesFitting(known, meaning, id, steps) {
  const { rules, match } = await loadRules(known);
  const fits = match(meaning);
  const found = rules.flatMap((rule, at) => {
    if (id ? rule.id !== id : fits[at] === 0) return [];
    const names = rule.places.map((place) => place.toLowerCase());
    const isAtField = names.includes(steps.at(-1) ?? "");
    if (!id && meaning.keyword && steps.length > 0 && !isAtField) return [];
    const nearness = isAtField ? 1 : names.some((name) => steps.includes(name)) ? 0.5 : 0;
    return [{ rule, fit: Number(id !== "") + fits[at] + nearness * BONUS_OF_THE_FIELD }];
  });
  return ranked(found, ({ rule, fit }) => [-fit, !rule.kinds().some(isThisPage), !rule.kinds().some(isEveryday)]);
}

/**
 * The kinds that an error with a path may be in: by how much of the path they have, and then by their rules.
 * @type {(known: Directory, steps: string[], rules: {rule: IndexedRule, fit: number}[], named: Kind[]) => Promise<Kind[]>}
 */
async function likelyKinds(known, steps, rules, named) {
  const reach = await reachOfPath(known, steps);
  /** @type {Map<Kind, number>} */
  const fits = new Map();
  rules.forEach(({ rule, fit }) => rule.kinds().forEach((kind) => fits.has(kind) || fits.set(kind, fit)));
  const kinds = named.length ? named : steps.length ? [...reach.keys()] : [...fits.keys()];
  // The index cannot tell a Job's `spec` from that of the Job in a CronJob, so the kind with the fewest of them is likeliest.
  const first = steps.find((step) => ["spec", "metadata"].includes(step));
  const holders = (first === "spec" ? await fieldsNamed(known, first) : []).map((field) => new Set(field.kinds));
  return ranked(byFame(kinds), (kind) => [
    kind.isElsewhere,
    -(reach.get(kind) ?? 0),
    -(fits.get(kind) ?? 0),
    kind.section === CRDS,
    // kubectl has a short name for each kind that people often write, but for Job.
    !kind.hasShortName && kind.kind !== "Job",
    holders.filter((having) => having.has(kind)).length,
  ]);
}

/** @type {(known: Directory, error: PastedError, pasted: string) => Promise<Result[]>} */
async function errorResults(known, error, pasted) {
  const meaning = error.id ? { words: error.message } : meaningOf(error.message);
  const id = error.id || (meaning.keyword ? "" : (meaning.id ?? ""));
  const entry = id ? entryFor(await loadIds(), id) : undefined;
  const isGeneral = entry?.id === id;
  const steps = namesOf(`${error.path}/${meaning.field ?? ""}`).slice(-LONGEST_PATH);
  const rules = isGeneral ? [] : await rulesFitting(known, meaning, id, steps);
  const ofProfiles = profileRuleResults(known, error, pasted);

  const byHeading = kindsNamedIn(known.kinds, error.heading);
  const named = (byHeading.length || rules.length ? byHeading : kindsOfCustomId(known, id)).filter((kind) => !kind.marks.includes("p"));
  // What is wrong with a file, a target or a kind's name has no field to open.
  const hasNoField = isGeneral && (!error.path || /^(kind|input|render|base|config)\//.test(id));
  if (entry && hasNoField) return [entryResult(entry), ...named.slice(0, 1).map((kind) => kindResult(kind, known.release))];

  const indexed = rules.map(({ rule }) => rule);
  const canBeExplained = error.path || meaning.field || (named.length > 0 && (id || meaning.keyword || rules.length > 0));
  const kinds = canBeExplained ? await likelyKinds(known, steps, rules, named) : [];
  const onPages = kinds.slice(0, named.length ? 1 : MOST_GUESSES).map((kind) => errorResult(kind, error));
  // Without a path, the message may be that of several rules, and the visitor knows which field it was at.
  const ofRules = error.path && onPages.length ? [] : ruleResults(indexed, named, steps.at(-1));
  const found = named.length || error.path ? [...onPages, ...ofRules] : [...ofRules, ...onPages];
  const isProfilesOwn = Boolean(error.id) || pasted.includes("profiles/") || (rules[0]?.fit ?? 0) < 1;
  const all = isProfilesOwn ? [...ofProfiles, ...found] : [...found, ...ofProfiles];
  return entry && (isGeneral || all.length === 0) ? [...all, entryResult(entry, id)] : all;
}

/**
 * For the ids among the words of a query, or for a part of an id that stands alone.
 * @type {(known: Directory, query: string) => Promise<Result[]>}
 */
async function idResults(known, query) {
  const tokens = query.split(/[\s'"()]+|[,:]\s/).map((token) => token.replace(/^\[|\]$(?<!\[\])/g, "")).filter(Boolean);
  const isOneWord = tokens.length === 1;
  if (!(isOneWord ? /\w[/-]|^quantity|^base64/ : /\w\/\w/).test(query)) return [];
  const typed = tokens.map((token) => token.toLowerCase());
  const isWhole = (/** @type {{id: string}} */ { id }) => id.includes("/") && typed.includes(id.toLowerCase());
  /** @type {<Item extends {id: string}>(items: Item[]) => Item[]} */
  const named = (items) => {
    const found = items.filter((item) => (isOneWord ? item.id.toLowerCase().includes(typed[0]) : isWhole(item)));
    return ranked(found, (item) => [!isWhole(item)]);
  };
  const [{ rules }, entries] = await Promise.all([loadRules(known), loadIds()]);
  const [ofEntries, ofProfiles, ofKinds] = [named(entries), named(known.profileRules), named(rules)];
  const groups = [
    { items: ofEntries, results: ofEntries.map((entry) => entryResult(entry)) },
    { items: ofKinds, results: ruleResults(ofKinds, []) },
    { items: ofProfiles, results: ofProfiles.slice(0, MOST_OF_OTHERS).map(profileRuleResult) },
  ];
  const hasWhole = (/** @type {{items: {id: string}[]}} */ { items }) => items.some(isWhole);
  const results = ranked(groups, (group) => [!hasWhole(group)]).flatMap((group) => group.results);
  if (groups.some(hasWhole)) return results;
  const ofCrds = tokens.flatMap((id) => kindsOfCustomId(known, id).map((kind) => errorResult(kind, { id, path: "", message: "", heading: "" })));
  const family = isOneWord && results.length === 0 ? entryFor(entries.slice(0, -1), tokens[0]) : undefined;
  return [...ofCrds, ...results, ...(family ? [entryResult(family, tokens[0])] : [])];
}
