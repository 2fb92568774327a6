
// The kinds, groups and projects that search knows, and how their names are matched.

/**
 * `names` are in lower case. `section` is the visitor's release if that has the kind, or else the newest that has.
 * @typedef {{kind: string, apiVersion: string, page: string, names: string[], hasShortName: boolean, marks: string,
 *   section: string, sections: string[], project: string, isElsewhere: boolean}} Kind
 * @typedef {{name: string, what: string, page: string}} Topic
 * @typedef {{id: string, place: string, text: string, profile: string, page: string}} ProfileRule
 * @typedef {{release: string, searchable: string[], kinds: Kind[], topics: Topic[], profileRules: ProfileRule[],
 *   profileReleases: Map<string, string>, sections: string[]}} Directory
 */

/**
 * The release of this page, or else of the last page that had one.
 * @type {(sections: string[]) => string}
 */
function visitorsRelease(sections) {
  let remembered = "";
  try {
    if (sections.includes(pageSection)) sessionStorage.setItem("kubeschema-release", pageSection);
    remembered = sessionStorage.getItem("kubeschema-release") ?? "";
  } catch {
    // A browser may refuse storage.
  }
  return [pageSection, remembered].find((section) => sections.includes(section)) ?? sections[0] ?? "";
}

/** @type {(kind: string, others: string) => string[]} */
function namesOfKind(kind, others) {
  const name = kind.toLowerCase();
  const plural = name.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch|sh)$/, "$1e");
  return [name, `${plural}s`, ...others.toLowerCase().split(" ").filter(Boolean)];
}

/**
 * Among kinds that match alike: those of this release, built-in, not deprecated, served by default, stable, newest.
 * @type {(kind: Kind) => (number | boolean)[]}
 */
function standing({ isElsewhere, section, marks, apiVersion }) {
  const [, major = "0", stage = "", minor = "0"] = /v(\d+)(?:(alpha|beta)(\d+))?$/.exec(apiVersion) ?? [];
  const flaws = [..."dop"].map((mark) => marks.includes(mark));
  return [isElsewhere, section === CRDS, ...flaws, ["", "beta", "alpha"].indexOf(stage), -major, -minor];
}

/**
 * By release.
 * @type {Map<string, Directory>}
 */
const directories = new Map();

/**
 * As seen from the wanted release if the site has it, and else from the visitor's.
 * @type {(wanted?: string) => Promise<Directory>}
 */
async function loadDirectory(wanted = "") {
  const [releases, catalog] = await Promise.all([loadReleases(), load("site/catalog.js")]);
  const { sections } = releases;
  const release = wanted === "master" && sections.length ? sections[0] : sections.includes(wanted) ? wanted : visitorsRelease(sections);
  const earlier = directories.get(release);
  if (earlier) return earlier;
  /** @type {Kind[]} */
  const kinds = releases.kinds.map(([kind, apiVersion, page, others, served]) => {
    const [section, marks] = served.find(([own]) => own === release) ?? served[0];
    const [names, own] = [namesOfKind(kind, others), served.map(([one]) => one)];
    return { kind, apiVersion, page, names, hasShortName: others !== "", marks, section, sections: own, project: "", isElsewhere: section !== release };
  });
  const groups = new Set(kinds.filter((kind) => !kind.isElsewhere).map(({ apiVersion }) => apiVersion.split("/").at(-2) ?? "core"));
  /** @type {Topic[]} */
  const topics = [...groups].map((name) => ({ name, what: `API group · ${release}`, page: `site/${release}/index.html#${name}` }));
  for (const [project, projectPage, byGroup] of catalog?.projects ?? []) {
    topics.push({ name: project, what: "project", page: projectPage });
    for (const [group, listed] of Object.entries(byGroup)) {
      topics.push({ name: group, what: `API group · ${project}`, page: `${projectPage}#${group}` });
      for (const [kind, version, others, marks] of listed) {
        const [page, names] = [`${group}/${kind}_${version}`.toLowerCase(), namesOfKind(kind, others)];
        const apiVersion = `${group}/${version}`;
        kinds.push({ kind, apiVersion, page, names, hasShortName: others !== "", marks, section: CRDS, sections: [], project, isElsewhere: false });
      }
    }
  }
  /** @type {ProfileRule[]} */
  const profileRules = [];
  const profileReleases = new Map();
  for (const [name, page, rules, section] of catalog?.profiles ?? []) {
    profileReleases.set(name, section);
    topics.push({ name, what: "profile", page });
    for (const rule of rules) profileRules.push({ ...rule, profile: name, page });
  }
  const searchable = [release, CRDS].filter((section) => releases.searchable.includes(section));
  const loaded = { release, searchable, kinds: ranked(kinds, standing), topics, profileRules, profileReleases, sections };
  if (catalog && failedLoads.size === 0) directories.set(release, loaded);
  return loaded;
}

/**
 * The kinds that match every word, by whole names first, then by their starts, their parts, and their groups.
 * kubectl's `deployments.apps` is two words.
 * @type {(kinds: Kind[], query: string) => {kind: Kind, distance: number}[]}
 */
function findKinds(kinds, query) {
  const words = query.toLowerCase().split(/[\s/]+/).filter(Boolean);
  const found = kinds.flatMap((kind) => {
    const text = `${kind.names[0]} ${kind.names[1]} ${kind.apiVersion.toLowerCase()} ${kind.project.toLowerCase()}`;
    const parts = words.flatMap((word) => (text.includes(word) ? [word] : word.split(".").filter(Boolean)));
    if (parts.length === 0 || !parts.every((part) => text.includes(part) || kind.names.includes(part))) return [];
    const tests = [
      [...parts, parts.join("")].some((part) => kind.names.includes(part)),
      parts.some((part) => kind.names[0].startsWith(part)),
      parts.some((part) => kind.names[1].includes(part) || kind.names[0].includes(part)),
    ];
    return [{ kind, distance: [...tests, true].indexOf(true) }];
  });
  return ranked(found, ({ kind, distance }) => [distance, kind.isElsewhere, kind.section === CRDS, distance > 0 && !kind.hasShortName]);
}

/**
 * The kinds that a validator's heading names: by the schema's file, or else by a word.
 * @type {(kinds: Kind[], heading: string) => Kind[]}
 */
function kindsNamedIn(kinds, heading) {
  const files = heading.match(/[\w./-]+(?=\.json)/g) ?? [];
  // A profile's folder has the built-in kinds under the names of custom ones.
  const inProfile = (/** @type {Kind} */ { kind, apiVersion }) => {
    const [version, group = "(?:core|v1)"] = apiVersion.split("/").reverse();
    return files.some((file) => file.includes("profiles/") && new RegExp(`/${group}/${kind}_${version}$`, "i").test(file));
  };
  const byFile = kinds.filter((kind) => files.some((file) => `/${file}`.endsWith(`/${kind.page}`)) || (!kind.project && inProfile(kind)));
  // The object's own name comes after its kind, and may be that of another.
  const word = heading.split(/[\s:()]+/).find((one) => /^[A-Z]/.test(one) && kinds.some(({ kind }) => kind === one));
  return byFile.length ? byFile : kinds.filter(({ kind }) => kind === word);
}
