// @ts-check
// Reads a job as JSON from standard input, and prints which files fail to load and which objects are valid.
const fs = require("node:fs");
const path = require("node:path");
const Ajv = require("ajv");

/** @type {{files: string[], cases: [string, unknown][]}} */
const job = JSON.parse(fs.readFileSync(0, "utf8"));
/** @type {(file: string) => any} */
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
/** @type {Map<string, any>} */
const instances = new Map();

/**
 * Default options, but for the editors' flavours, which are documented to need `strict: false`. The files at the root of
 * the tree refer to those.
 * @param {string} file
 * @returns {(value: unknown) => boolean}
 */
function compile(file) {
  const [folder, schema] = [path.dirname(file), read(file)];
  const isForEditors = /-(editor|unrendered)/.test(folder) || fs.existsSync(path.join(folder, "crds"));
  if (!instances.has(folder)) instances.set(folder, new Ajv(isForEditors ? { strict: false } : {}));
  const ajv = instances.get(folder);
  for (;;) {
    try {
      return ajv.compile(schema);
    } catch (error) {
      const other = error instanceof Ajv.MissingRefError && error.missingSchema;
      if (!other || ajv.schemas[other]) throw error;
      ajv.addSchema(read(path.join(folder, other)), other);
    } finally {
      ajv.removeSchema(schema);
    }
  }
}

// ajv logs a hint for each keyword without a `type` beside it, and still compiles.
console.warn = () => {};
/** @type {string[]} */
const unloaded = [];
/** @type {(boolean | null)[]} */
const verdicts = job.cases.map(() => null);
for (const file of job.files) {
  try {
    const validate = compile(file);
    job.cases.forEach(([schema, object], index) => {
      if (schema === file) verdicts[index] = validate(object);
    });
  } catch (error) {
    unloaded.push(`${file}: ${error}`);
  }
}
process.stdout.write(JSON.stringify({ unloaded, verdicts }));
