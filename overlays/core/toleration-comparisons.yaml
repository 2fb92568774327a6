# Upstream: pkg/apis/core/validation/validation.go: ValidateTolerations
# Upstream: pkg/apis/node/validation/validation.go: validateTolerations
# Tolerations that compare a taint's value as a number.
version: 1
topic: toleration
formats:
  decimal-int64:
    pattern: ^(0|-?[1-9][0-9]{0,18})$
    # Each branch finds the first digit in which a number of 19 digits exceeds the greatest one.
    notPattern: "^9223372036854775808$|^-?(9[3-9][0-9]{17}|92[3-9][0-9]{16}|922[4-9][0-9]{15}|9223[4-9][0-9]{14}\
      |92233[89][0-9]{13}|922337[3-9][0-9]{12}|9223372[1-9][0-9]{11}|92233720[4-9][0-9]{10}\
      |922337203[7-9][0-9]{9}|92233720369[0-9]{8}|92233720368[6-9][0-9]{7}|922337203685[5-9][0-9]{6}\
      |9223372036854[89][0-9]{5}|92233720368547[89][0-9]{4}|922337203685477[6-9][0-9]{3}|92233720368547759[0-9]{2}\
      |92233720368547758[1-9][0-9]|9223372036854775809)$"
    message: a 64-bit integer with no + or leading zero
    accept: ["0", "-5", "950", "9223372036854775807", "-9223372036854775808"]
    reject: [high, "+1", "01", "-0", "1.5", "9223372036854775808", "-9223372036854775809", "9300000000000000000", ""]
---
# A RuntimeClass refuses these operators whatever the gate says.
type: core.v1.Toleration
within: [core.v1.PodSpec]
gateOn: TaintTolerationComparisonOperators
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
at: spec.tolerations[]
with: {key: example.com/sla, value: "950"}
fields:
  operator:
    enumAlso: [Lt, Gt]
    meanings: {Lt: the taint's value is a smaller integer, Gt: the taint's value is a greater integer}
    accept: [Lt, Gt]
rules:
  - id: toleration/compared-value-is-integer
    rule: "!(self.operator in ['Lt', 'Gt']) || self.value.is('decimal-int64')"
    field: value
    message: a quoted 64-bit integer with no + or leading zero when operator is Lt or Gt
    accept: [{operator: Gt, value: "-5"}, {operator: Lt, value: "9223372036854775807"}, {operator: Equal, value: "01"}]
    reject: [{operator: Gt, value: null}, {operator: Lt, value: high}, {operator: Gt, value: "01"}, {operator: Gt, value: "9223372036854775808"}]
