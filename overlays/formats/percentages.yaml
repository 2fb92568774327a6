# Upstream: pkg/apis/apps/validation/validation.go: ValidatePositiveIntOrPercent, IsNotMoreThan100Percent
version: 1
formats:
  int-or-percent:
    minimum: 0
    pattern: ^[0-9]+%$
    message: an unquoted number from 0 up, or a percentage such as 25%
    accept: [1, 200, 25%, 200%]
    reject: [-1, "1", -1%, 2.5%, "%", ""]
  int-or-percent-to-100:
    minimum: 0
    pattern: ^0*(100|[0-9]?[0-9])%$
    message: an unquoted number from 0 up, or a percentage of at most 100%
    accept: [1, 200, 25%, 100%, 0100%]
    reject: [-1, "1", 101%, -1%, 2.5%, ""]
  int-or-percent-zero:
    minimum: 0
    maximum: 0
    pattern: ^0+%$
    message: 0 or 0%
    accept: [0, 0%]
    reject: [1, 1%]
