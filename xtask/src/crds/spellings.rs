//! Random CRDs as YAML text, spelled in the ways on which YAML readers differ.

use fastrand::Rng;

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

/// Each works in block style.
const SCALARS: &[&str] = &[
    "y",
    "N",
    "yes",
    "No",
    "ON",
    "off",
    "yEs",
    "oN",
    "True",
    "tRUE",
    "nULL",
    "=",
    "<<",
    "-a",
    "?a",
    ":a",
    "a:b",
    "a#b",
    "0",
    "-0",
    "+1",
    "010",
    "089",
    "0o17",
    "0O17",
    "0x1F",
    "-0x1f",
    "0X_1",
    "0b11",
    "-0b11",
    "0x",
    "1_000",
    "1__0",
    "_1",
    "1_",
    "1.",
    "1.0",
    "1.10",
    ".5",
    "-.5",
    "._5",
    ".5_5",
    "1_0.5",
    "1e3",
    "1E+3",
    "1e-7",
    "1e+06",
    "1.5e7",
    "1e",
    "e3",
    "1e999",
    "-inf",
    "+nan",
    "1:30",
    "190:20:30.15",
    "1.2.3",
    "123456.5",
    "0.00001",
    "4294967296",
    "2030-01-02",
    "2030-1-2",
    "2030-01-02T03:04:05Z",
    "2030-01-02 03:04:05.10",
    "'on'",
    "\"1\"",
    "'it''s'",
    "!!str 1",
    "!!str on",
    "!!int '3'",
    "!!float 2",
    "!!bool 'yes'",
    "!!binary aGk=",
    "!!timestamp 2030-01-02",
    "!!timestamp 2030-1-2t3:4:5.50+01:00",
    "! 12",
    "!own 12",
    "!<tag:yaml.org,2002:str> 12",
    "&first 7",
    "&word on",
    r#""a\'b""#,
    r#""\'\'""#,
    r#""\x41\u00e9\U0001F600""#,
    r#""\e\_\N\L\P\0\ \a""#,
    "\"a\\\tb\"",
    r"'\d'",
    "é",
    "a\u{a0}b",
    "a\tb",
    "a  b",
];

/// What may follow `key:`, where `@` stands for a line break and the key's indentation.
const TEXTS: &[&str] = &[
    " |@  a@  b",
    " |-@  a@@  b@",
    " |+@  a@",
    " >@  a@  b@@    c@  d",
    " >-@  a@  # b",
    " |2@    a@  b",
    " |-#note@  a",
    " > # note@@  a",
    " |@  a\t@  \tb",
    " |@  a@ # note",
    " |",
    " a@  b@@  c",
    " a # note",
    " 'a'#note",
    " \"a\"#note",
    " \"a@b\"",
    " 'a@  b'",
    " \"a\\@  \\ b\"",
    "\ta",
    " a\t",
    "@  a",
    "@  # note@  a",
    " !=",
    " |@   @   a",
    " |@ @  a",
    " >@  a@  \t@  b",
    " |-\t# note@  a",
    " a@  \tb",
    " \"a@\tb\"",
    " a # note@  # note",
    " \"a\u{2028}b\"",
    " a\u{feff}b",
    " !!str",
    " ''",
    " a - b",
    " a, b",
    " a@  - b",
    " a@  ---",
    " \"a\u{feff}b\"",
    " '{{ a }}'",
    " |@  {{ a }}",
];

/// Whole schemas of a field.
const SCHEMAS: &[&str] = &[
    " {type: string, enum: [a, -, b]}",
    " {type: string, enum: [a,b , c,]}",
    " {type: string, enum: [a,#note@  b]}",
    " {type: string,@enum: [a,@b@]}",
    " {type: string, enum: [a:b, http://a]}",
    " {\"type\":\"string\",\"enum\":[\"a\"]}",
    " {type: string}#note",
    " {type: string, pattern}",
    " {? type : string}",
    " !!map {type: string, enum: !!seq [a]}",
    " !own@  type: integer",
    "@  ? type@  : integer",
    "@  type: string@  enum:@  - a@  -   b@  -@    ab",
    "@  type:\tstring\t# note@  enum:\t[a,\tb]\t",
    " {type: string,@\tenum: [a,@\tb]}",
    " {type: string, enum: [ab@  c, 'a'@  , \"b\"#note@  ]}",
    " {type: string, enum: [a-, -a, a*, a&b, a!, a%, a'b, -]}",
    " {type: string, enum: [&one a,*one,&two b]}",
    " {'type':string}",
    " {type: string, enum: [#note@  a]}",
    " {type: string, enum: [a@#note@  ]}",
    " {type: string, enum: [!!str , !!str a]}",
    " {type: object, properties: {&key a: {type: integer}}, required: [*key]}",
    "@  type: object@  description: &key a@  properties:@    *key: *count",
    "@  type: object@  properties:@    ? |-@      a@    : *count",
    "@  type : string@  \"maxLength\" : 1",
    "@  type: string # note@# note@      # note@  maxLength: 1",
    "@  type: string@  type: integer",
    "@  type: string@  maxLength: 1@  maxLength: null",
    "@  <<: *text",
    "@  <<: *text@  maxLength: 3",
    "@  maxLength: 3@  <<: *text",
    "@  <<: [*text, *count]",
    "@  <<: [*count, *text]",
    "@  <<: *count@  <<: *text",
    "@  <<: {<<: *count, minimum: 2}",
    "@  !!merge <<: *count",
    "@  <<: []@  type: boolean",
    " *count",
    " &text {type: boolean}",
    " null",
    "",
    " {type: string, pattern: '', format: '', enum: [], default: null, nullable: null, description: ~}",
    " {type: string, format: int-or-string}",
    " {type: string, minLength: -1}",
    " {type: string, maxLength: -1}",
    " {type: string, minLength: 2.0, maxLength: 1e+06}",
    " {type: integer, multipleOf: 0}",
    " {type: integer, multipleOf: -2}",
    " {type: integer, minimum: 1, exclusiveMinimum: yes, maximum: 1e3, exclusiveMaximum: ~}",
    " {type: number, minimum: -9223372036854775809}",
    " {type: string, nullable: on}",
    " {type: string, anyOf: [{maxLength: 1e0, pattern: ~}, {minLength: 3.0, format: ''}], allOf: ~, oneOf: []}",
    " {type: string, oneOf: [~, {maxLength: 1}]}",
    " {type: string, not: {enum: [a], not: ~, nullable: no}}",
    " {type: string, not: {}}",
    " {type: string, not: ~, x-kubernetes-validations: ~, x-kubernetes-int-or-string: ~}",
    " {type: string, x-kubernetes-validations: [{rule: self != 'a', message: ~, fieldPath: ~, optionalOldSelf: ~}]}",
    " {x-kubernetes-int-or-string: yes, anyOf: [{type: integer, enum: ~}, {type: string}]}",
    " {type: object, properties: ~, required: ~, additionalProperties: ~}",
    " {type: object, properties: {a: {type: integer}, b: ~}, required: [a, a]}",
    " {type: object, x-kubernetes-preserve-unknown-fields: y, required: [~]}",
    " {type: object, properties: {a: {type: integer}, b: {type: integer}}, oneOf: [{required: [a], properties: ~}, {required: [b], items: ~}]}",
    " {type: object, properties: {a: {type: integer, default: 1}, b: {type: integer}}, enum: [{a: 1}, {a: 2, b: 1}]}",
    " {type: object, properties: {a: {type: integer, default: 1}, b: {type: integer}}, not: {enum: [{a: 1}, {}]}}",
    " {type: object, properties: {a: {type: integer, nullable: true, default: 1}}, enum: [{a: 1}]}",
    " {type: object, additionalProperties: {type: integer}, enum: [{a: 1}, {}]}",
    " {type: object, additionalProperties: {type: integer, default: 1}, enum: [{a: 1}]}",
    " {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: integer, default: 1}}, enum: [{a: 1, b: 1}]}",
    " {type: array, items: {type: integer, default: 1}, enum: [[1], [1, 2]]}",
    " {type: array, maxItems: 3, items: {type: integer, default: 1}, x-kubernetes-validations: [{rule: 'self == [1]'}]}",
    " {type: array, maxItems: 3, items: {type: integer, default: 1}, x-kubernetes-validations: [{rule: 'self != [1]'}]}",
    " {type: array, items: {type: object, properties: {a: {type: integer, default: 1}}}, enum: [[{a: 1}]]}",
    " {type: array, items: {type: integer, x-nullable: true, const: 1}, x-kubernetes-list-type: ~}",
    " {type: array, items: {type: integer, oneOf: [{minimum: 2, const: 1}, {minimum: 1}]}}",
    " {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {b: {type: object}}}}",
    " {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: array, items: {type: object}}}",
];

const STARTS: &[&str] = &["", "---\n", "# note\n--- # note\n", "# note\n---#note\n", "\u{feff}", "---\n---\n\n"];
const ENDS: &[&str] = &["", "\n", "\n---", "\n...\n", "\n---\n# note\n", "\n\n  # note"];
const SERVED: &[&str] = &["true", "yes", "On", "y", "!!bool 'true'", "false", "no", "~", ""];
const REPLICAS: &[&str] = &["{type: integer}", "{type: integer, minimum: 2}", "{x-kubernetes-int-or-string: true}"];

/// Deals each choice once before it deals any again, so that a short run sees them all.
pub(super) struct Dealer {
    rng: Rng,
    fields: Vec<String>,
}

impl Dealer {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), fields: Vec::new() }
    }

    /// A field, where `$` stands for a name of its own.
    fn field(&mut self) -> String {
        if self.fields.is_empty() {
            let as_key = SCALARS.iter().map(|scalar| format!("$:@  type: object@  properties:@    {scalar}: *count"));
            let in_enum = SCALARS
                .iter()
                .map(|scalar| format!("$:@  x-kubernetes-int-or-string: true@  enum:@    - {scalar}@    - ab"));
            let texts = TEXTS.iter().map(|text| {
                format!(
                    "$:@  type: object@  additionalProperties: {{type: string}}@  enum:@  - k:{}",
                    text.replace('@', "@    ")
                )
            });
            let schemas = SCHEMAS.iter().map(|schema| format!("$:{schema}"));
            self.fields = as_key.chain(in_enum).chain(texts).chain(schemas).collect();
            self.rng.shuffle(&mut self.fields);
        }
        self.fields.pop().unwrap_or_default()
    }

    pub(super) fn definition(&mut self, group: &str, kind: &str, field_count: usize) -> String {
        let fields = (0..field_count).map(|index| format!("@{}", self.field().replacen('$', &format!("f{index}"), 1)));
        let fields = fields.collect::<String>().replace('@', &format!("\n{:16}", ""));
        let [start, end, served, replicas] =
            [STARTS, ENDS, SERVED, REPLICAS].map(|choices| pick(&mut self.rng, choices));
        let served = if served.is_empty() { String::new() } else { format!("served: {served}, ") };
        let plural = kind.to_lowercase() + "s";
        let text = format!(
            "{start}apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.{group}, creationTimestamp: null}}
spec:
  group: {group}
  scope: Namespaced
  names: {{kind: {kind}, plural: {plural}}}
  versions:
    - {{name: v2, {served}storage: no, schema: {{openAPIV3Schema: {{type: object}}}}}}
    - name: v1
      served: true
      storage: true
      subresources: {{status: ~, scale: {{specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            text: &text {{type: string, maxLength: 1}}
            count: &count {{type: integer, maximum: 2}}
            spec:
              type: object
              properties:
                replicas: {replicas}{fields}{end}"
        );
        if self.rng.u8(..6) == 0 { text.replace('\n', "\r\n") } else { text }
    }
}
