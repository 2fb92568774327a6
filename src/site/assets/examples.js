
// A rule's examples. Each is a whole manifest, which the page holds as changes to another (see site/examples/).

/**
 * A change is `[up, step, …, value]`.
 * @typedef {any[]} Change
 * @typedef {{node: number, from: number, at: (string | number)[], changes: Change[],
 *   cases: Record<string, (Change[] | null)[]>}} Stage
 * @typedef {{manifest: any, path: (string | number)[]}} Staged
 */

/** @type {(value: unknown) => string[]} */
function yamlLines(value) {
  if (value === null || typeof value !== "object" || Object.keys(value).length === 0) {
    const isPlain = typeof value === "string" && /^[a-z/][\w./-]*$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value);
    return [isPlain ? value : JSON.stringify(value)];
  }
  if (Array.isArray(value)) return value.flatMap((item) => yamlLines(item).map((line, at) => (at ? "  " : "- ") + line));
  return Object.entries(value).flatMap(([key, inner]) => {
    const [name, lines] = [yamlLines(key)[0], yamlLines(inner)];
    const isNested = inner !== null && typeof inner === "object" && Object.keys(inner).length > 0;
    return isNested ? [`${name}:`, ...lines.map((line) => `  ${line}`)] : [`${name}: ${lines[0]}`];
  });
}

/**
 * A copy with `part` at the path, or without what was there if `part` is null.
 * @type {(value: any, path: (string | number)[], part: unknown) => unknown}
 */
function withPart(value, path, part) {
  if (path.length === 0) return part;
  const [step, ...rest] = path;
  const inner = withPart(value && Object.hasOwn(value, step) ? value[step] : null, rest, part);
  if (typeof step === "number") return Object.assign([...(value ?? [])], { [step]: inner });
  return Object.fromEntries(Object.entries({ ...value, [step]: inner }).filter(([key]) => key !== step || inner !== null));
}

/** @type {(staged: Staged, changes: Change[]) => unknown} */
function changed({ manifest, path }, changes) {
  return changes.reduce((value, [up, ...rest]) => withPart(value, [...path.slice(0, path.length - up), ...rest.slice(0, -1)], rest.at(-1)), manifest);
}

/** @type {(stage: Stage) => Staged} */
function staged(stage) {
  const start = stage === outline.stages[0] ? { manifest: null, path: [] } : staged(outline.stages[stage.from]);
  const path = [...start.path, ...stage.at];
  return { manifest: changed({ manifest: start.manifest, path }, stage.changes), path };
}

/**
 * The lines of a manifest, with those marked that are not also at the start or the end of the other.
 * @type {(lines: string[], other: string[]) => HTMLElement}
 */
function marked(lines, other) {
  const [start, end] = [0, 1].map((fromEnd) => {
    const shared = lines.findIndex((_, at) => lines.at(fromEnd ? -1 - at : at) !== other.at(fromEnd ? -1 - at : at));
    return shared < 0 ? lines.length : shared;
  });
  const line = (/** @type {string} */ text, /** @type {number} */ at) => (at >= start && at < lines.length - end ? element("b", "", `${text}\n`) : `${text}\n`);
  return element("pre", "", ...lines.map(line));
}

/** @type {(use: Use) => HTMLElement | undefined} */
function examplesOf({ rule, holder, depth }) {
  const isOfObject = holder.chain[depth].fields !== undefined;
  const owner = isOfObject || !holder.parent ? holder : holder.parent;
  const key = `${isOfObject ? "" : holder.name} ${rule.isLimit ? rule.id : outline.rules.indexOf(rule)}`;
  // A type with many variants has an example in only a few of them.
  const ofType = outline.stages.filter(({ node, cases }) => outline.nodes[node].label === innermost(owner).label && Object.hasOwn(cases, key));
  const stage = ofType.find(({ node }) => outline.nodes[node] === innermost(owner)) ?? (rule.isLimit ? undefined : ofType[0]);
  if (!stage) return undefined;

  const start = staged(stage);
  const [fails, passes] = stage.cases[key].map((changes) => changes && yamlLines(changed(start, changes)));
  /** @type {(title: string, style: string, lines: string[] | null, other: string[] | null) => HTMLElement | false} */
  const figure = (title, style, lines, other) =>
    lines !== null && element("figure", style, element("figcaption", "", title), marked(lines, other ?? yamlLines(start.manifest)));
  const names = start.path.filter((step) => typeof step === "string");
  const isElsewhere = !owner.chain.some(({ label }) => label.startsWith("map")) && names.join() !== trailOf(owner).map(({ name }) => name).join();
  const where = isElsewhere && element("small", "", `The examples have it under ${names.join(".")}.`);
  const pair = element("div", "examples", figure(rule.phase ? "Draws the warning" : "Fails", "fails", fails, passes), figure("Passes", "passes", passes, fails));
  return element("div", "", pair, where);
}
