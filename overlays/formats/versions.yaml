# Upstream: pkg/apis/resource/validation/validation.go: validateDeviceAttributeVersionValue
# Upstream: pkg/apis/coordination/validation/validation.go: ValidateLeaseCandidateSpec
version: 1
formats:
  semantic-version:
    pattern: ^(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-(0|[1-9][0-9]*|[0-9]*[-A-Za-z][-0-9A-Za-z]*)(\.(0|[1-9][0-9]*|[0-9]*[-A-Za-z][-0-9A-Za-z]*))*)?(\+[-0-9A-Za-z]+(\.[-0-9A-Za-z]+)*)?$
    message: a semantic version with three numbers and no leading v, such as 1.2.3
    accept: [1.2.3, 1.2.3-rc.1, 10.0.0-0a+01]
    reject: [v1.2.3, "1.2", 1.02.3, 1.2.3-01, 1.2.3+, ""]
