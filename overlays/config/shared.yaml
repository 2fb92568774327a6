# Upstream: staging/src/k8s.io/apimachinery/pkg/apis/meta/v1/duration.go: Duration.UnmarshalJSON
# Upstream: staging/src/k8s.io/component-base/logs/api/v1/options.go: Validate
# Upstream: staging/src/k8s.io/component-base/tracing/api/v1/config.go: ValidateTracingConfiguration
# Upstream: staging/src/k8s.io/component-base/config/validation/validation.go: ValidateClientConnectionConfiguration
#
# The files in this folder hold for every release at once. So each has only the rules that all releases share, and its
# enums have the values of any. `cargo xtask configs` puts their examples to the real programs.
version: 1
topic: config
formats:
  go-duration:
    pattern: "^[-+]?(0|(([0-9]+(\\.[0-9]*)?|\\.[0-9]+)(ns|us|\u00B5s|\u03BCs|ms|s|m|h))+)$"
    message: a duration with a unit from ns to h, such as 90s or 1h30m
    accept: [10s, 0h0m10.5s]
    reject: ["10", 1d, 10 s, ""]
  unsigned-duration:
    notPattern: ^-.*[1-9]
    message: a duration that is not negative
    accept: [10s]
    reject: [-10s]
  positive-duration:
    pattern: ^[^-].*[1-9]|^[1-9]
    message: a duration of more than zero
    accept: [10s]
    reject: [0s, -10s]
  # kubeadm and the kubelet also run on Windows.
  absolute-host-path:
    pattern: ^([A-Za-z]:)?[/\\]
    message: an absolute path
    accept: [/dev/null/a]
    reject: [a]
---
type: io.k8s.config.shared.Duration
sample: {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}
at: syncFrequency
fields:
  .: {format: go-duration, pointer: true, id: config/duration}
---
type: io.k8s.config.shared.LoggingConfiguration
at: logging
fields:
  format: {enum: [text, json]}
  flushFrequency: {format: go-duration, minimum: 0}
  verbosity: {maximum: 2147483647}
  vmodule[].filePattern: {required: true, notPattern: "[=,]", message: a pattern for file names without = or a comma}
rules:
  - id: config/vmodule-text
    rule: self.format != 'json' || !has(self.vmodule)
    field: vmodule
    message: unset when format is json
    accept: [{vmodule: [{filePattern: a}]}]
    reject: [{format: json, vmodule: [{filePattern: a}]}]
---
type: [io.k8s.config.shared.TracingConfiguration, io.k8s.config.apiserver.*.TracingConfiguration]
sample: {apiVersion: apiserver.config.k8s.io/v1beta1, kind: TracingConfiguration}
fields:
  samplingRatePerMillion: {minimum: 0, maximum: 1000000}
---
type: io.k8s.config.shared.ClientConnectionConfiguration
sample: {apiVersion: kubeproxy.config.k8s.io/v1alpha1, kind: KubeProxyConfiguration}
at: clientConnection
fields:
  burst: {minimum: 0}
