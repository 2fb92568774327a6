
// Takes apart what a validator has printed: into its errors, each with a path and a message, and what its headings name.

/**
 * `id` is the rule's, if the validator prints one. `heading` is the text around the error that may name its kind.
 * @typedef {{path: string, message: string, id: string, heading: string}} PastedError
 */

/** Errors that only announce those beneath them. */
const ANNOUNCEMENT = /^(validation|'?allOf'?|'?dependencies'?) failed$/;

/**
 * `check`'s `Deployment web: spec.replicas: must be at least 0`, in which the object and the path may be missing.
 * @type {(statement: string, id: string, heading: string) => PastedError}
 */
function readStatement(statement, id, heading) {
  const [, object = "", path = "", message = ""] =
    /^(?:([A-Z]\w*(?: [^:]*?(?::[^: ]+)*)?): )?(?:((?:[^\s:[]|\[[^\]]*\])+): )?(.*?)(?: \(via .*)?$/.exec(statement.trim()) ?? [];
  return { path, message, id, heading: `${object} ${heading}` };
}

/**
 * `check`'s text: `error[id]: path: message`, and then the place with the object's name.
 * @type {(text: string) => PastedError[]}
 */
function readCheckText(text) {
  return text.split(/(?=\b(?:error|warning)\[)/).flatMap((finding) => {
    const [, id, statement = "", object = ""] = /^\w+\[(\S+?)\](?:: ?|\s|$)(.*?)(?:\s*--> .*?:\d+:\d+\s*(\w*).*)?$/.exec(finding) ?? [];
    // Here no object comes before the path.
    return id ? [{ ...readStatement(`Kind: ${statement}`, id, ""), heading: object }] : [];
  });
}

/**
 * `check`'s annotations, as it prints them or as GitHub shows them: `file:1:2: statement [id]`.
 * @type {(text: string) => PastedError[]}
 */
function readAnnotations(text) {
  const found = text.replaceAll("%25", "%").matchAll(/:\d+:\d+: (.*?) \[([\w-]+\/\S+?)\](?=\s|::|$)/g);
  return [...found].map(([, statement, id]) => readStatement(statement, id, ""));
}

/**
 * kubeconform's and Helm's `at '/pointer': message`. A heading holds for the errors after it.
 * @type {(text: string) => PastedError[]}
 */
function readPointers(text) {
  const reports = text.split(/(?=\s\S+ - [A-Z]\w* \S* ?(?:is invalid|failed validation):)/);
  return reports.flatMap((report) => {
    const [heading, ...errors] = report.split(/(?=\bat '(?:\/[^']*)?': )/);
    return errors.map((error) => {
      const [, path, message] = /^at '([^']*)': (.*?)[\s-]*(?:Summary: .*)?$/.exec(error) ?? ["", "", ""];
      return { path: path || "/", message, id: "", heading };
    });
  });
}

/**
 * The JSON of `check`, SARIF, kubeconform or an editor. People paste a part of it, so it is read as a run of texts under
 * keys, in which a record ends where a key comes again.
 * @type {(text: string) => PastedError[]}
 */
function readJson(text) {
  /** @type {Record<string, string>[]} */
  const records = [{}];
  for (const [, key, quoted] of text.matchAll(/"(\w+)":\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/gi)) {
    const last = records[records.length - 1];
    // In SARIF, a result starts with its id, and its snippet is a second text.
    const isNew = key === "ruleId" || (key in last && !(last.ruleId && key === "text"));
    if (isNew) records.push({});
    records[records.length - 1][key] ??= JSON.parse(quoted).replace(/\s/g, " ");
  }
  const errors = records.flatMap(({ ruleId, text: statement = "", rule = "", path, instancePath, message, msg, ...others }) => {
    if (ruleId) return [readStatement(statement.replace(/([{}])\1/g, "$1"), ruleId, "")];
    const [words, heading] = [message ?? msg ?? "", [others.object, others.kind, others.source].join(" ")];
    const inner = readPointers(`${heading} ${words}`);
    return inner.length || !(words || rule) ? inner : [{ path: path ?? instancePath ?? "", message: words, id: rule, heading }];
  });
  // kubeconform lists each error again after the text that has them all.
  return errors.filter((error, at) => error.heading.trim() || !errors.slice(0, at).some(({ message }) => message === error.message));
}

/**
 * Any other text, such as an editor's message, or kubectl's. A file's name looks like a path, so those are left out.
 * @type {(text: string) => PastedError}
 */
function readLoosely(text) {
  const [words, ...source] = text.split(/\s*(?=yaml-schema: )/);
  // A quoted message has paths as examples, and a pattern looks like one.
  const [lead] = words.split(/\b(?:[Vv]alue must be|[Mm]issing property|Property|Valid values|pattern of|needed|must be)\b/);
  const tokens = lead.split(/[\s,;()`]+|::/).map((token) => token.replace(/^[^\w$/.]+|[^\w\]]+$/g, ""));
  const paths = tokens.filter((token) => /[./][a-z]/i.test(token) && !/:\/\/|\.(json|ya?ml)\b/.test(token));
  // The user may put a field's name before a message that has none.
  const [path = /^(?:- )?([a-z]\w*): /.exec(lead)?.[1] ?? ""] = paths;
  const [before, after] = path ? [words.slice(0, words.indexOf(path)), words.slice(words.indexOf(path) + path.length)] : [lead, words];
  return { path, message: after.replace(/^'?:\s*/, "").trim(), id: "", heading: [before, ...source].join(" ") };
}

/**
 * The errors in a text that has the form of some validator's output. None for any other text.
 * @type {(pasted: string) => PastedError[]}
 */
function readErrors(pasted) {
  // A terminal's colours come along with some copies.
  const text = pasted.replace(/\x1b?\[[\d;]+m/g, "").replace(/\s/g, " ");
  const errors = [readCheckText, readAnnotations, readJson, readPointers].map((read) => read(text)).find((some) => some.length) ?? [];
  const telling = errors.filter(({ message }) => !ANNOUNCEMENT.test(message));
  return telling.length ? telling : errors;
}

/**
 * The minor that a text names, by a schema's folder, `check`'s summary or an option, such as `v1.34`. For the folder
 * `master` it is that word.
 * @type {(text: string) => string | undefined}
 */
function releaseIn(text) {
  const folder = /\b(?:v(1\.\d+)(?:\.\d+)?|master)(?:-standalone|-local|-editor|-unrendered|-structural|\/[\w-]+\.json)/.exec(text);
  const [, minor] = folder ?? /(?:against Kubernetes |"release":\s*"|-kubernetes-version[ =]v?)(1\.\d+)/.exec(text) ?? [];
  return minor ? `v${minor}` : folder ? "master" : undefined;
}
