# Upstream: pkg/apis/core/validation/validation.go: ValidateResourceQuantityValue, ValidatePositiveQuantityValue
version: 1
formats:
  # The server rounds up to thousandths first, so 0.9999 is whole, and so is 1.5k. Only plain fractions are refused.
  whole-quantity:
    notPattern: ^\+?([0-9]{0,12}(\.(9{0,2}([1-8]|0+[1-9])[0-9]*|9{1,3}0*)|[1-9]0{0,2}m)|[1-9][0-9]{0,4}[un]|[1-9][eE]-[1-9])$
    rule: >-
      (type(self) == string || !(self > 0 && self <= 0.999 || self > 1 && self <= 1.999 || self > 2 && self <= 2.999))
      && quantity(self).isInteger()
    message: a whole number
    inexpressible: needs arithmetic on quantities; only plain fractions are caught
    accept: [1, 0, 0.9999, "2", "1.0", "0.9999", 2000m, 1.5k, 1Ki, 1000000u]
    reject: [0.5, 1.5, "0.5", "10.25", "0.999", 500m, 1500m, 1u, "5e-1"]
  positive-quantity:
    exclusiveMinimum: 0
    pattern: ^[^-eE]*[1-9]
    message: a quantity above zero, such as 1Gi
    accept: [1, 0.5, 1Gi, 1n, "0.1Ei", "1e-3"]
    reject: [0, -1, "0", 0Gi, "0.0", "0e1", -1Gi]
