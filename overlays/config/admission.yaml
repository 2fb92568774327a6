# Upstream: staging/src/k8s.io/pod-security-admission/admission/api/validation/validation.go: ValidatePodSecurityConfiguration
# Upstream: staging/src/k8s.io/apiserver/pkg/admission/plugin/resourcequota/apis/resourcequota/validation/validation.go
# Upstream: staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/config/kubeconfig.go: LoadConfig
# Upstream: plugin/pkg/admission/eventratelimit/apis/eventratelimit/validation/validation.go
# Upstream: plugin/pkg/admission/podtolerationrestriction/apis/podtolerationrestriction/validation/validation.go
version: 1
topic: admission-plugins
formats:
  pod-security-version:
    pattern: ^(latest|v1\.(0|[1-9][0-9]*))$
    message: latest, or a minor release such as v1.34
    accept: [latest, v1.25]
    reject: ["1.25", v1.25.0]
---
type: io.k8s.config.podsecurity.*.PodSecurityConfiguration
sample: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration}
fields:
  defaults.enforce: &level {enum: [privileged, baseline, restricted]}
  defaults.audit: *level
  defaults.warn: *level
  defaults.enforce-version: {format: pod-security-version}
  defaults.audit-version: {format: pod-security-version}
  defaults.warn-version: {format: pod-security-version}
  exemptions.namespaces: {unique: true, items: {format: dns-label}}
  exemptions.runtimeClasses: {unique: true, items: {format: dns-subdomain}}
  exemptions.usernames: {unique: true, items: {minLength: 1}}
---
type: io.k8s.config.resourcequota.*.LimitedResource
sample: {apiVersion: apiserver.config.k8s.io/v1, kind: ResourceQuotaConfiguration, limitedResources: [{resource: pods}]}
fields:
  resource: {required: true}
---
type: io.k8s.config.webhook.*.WebhookAdmission
sample: {apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: /dev/null}
fields:
  kubeConfigFile: {format: absolute-host-path, accept: [/dev/null]}
---
# These plugins say nothing of an unknown field: the first two in any release, and those for webhooks up to 1.35.
type:
  - io.k8s.config.eventratelimit.*.Configuration
  - io.k8s.config.podtolerations.*.Configuration
  - io.k8s.config.webhook.*.WebhookAdmission
fields:
  .: {open: true}
---
type: io.k8s.config.eventratelimit.*.Configuration
sample: {apiVersion: eventratelimit.admission.k8s.io/v1alpha1, kind: Configuration, limits: [{type: Server, qps: 1, burst: 1}]}
fields:
  limits: {required: true}
  limits[].type: {required: true, enum: [Server, Namespace, User, SourceAndObject]}
  limits[].qps: {required: true, minimum: 1}
  limits[].burst: {required: true, minimum: 1}
---
type: io.k8s.config.shared.Toleration
sample: {apiVersion: podtolerationrestriction.admission.k8s.io/v1alpha1, kind: Configuration, default: [{key: a}]}
fields:
  key: {format: qualified-name}
  operator: {enum: [Equal, Exists, Lt, Gt], accept: [Equal, Exists]}
  effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
---
# Inside an AdmissionConfiguration, a plugin's configuration still has to say what it is.
type: io.k8s.config.apiserver.*.AdmissionPluginConfiguration
sample:
  apiVersion: apiserver.config.k8s.io/v1
  kind: AdmissionConfiguration
  plugins: [{name: PodSecurity, configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration}}]
fields:
  configuration of PodSecurity.kind: {id: admission-plugins/pod-security-kind, required: true, enum: [PodSecurityConfiguration]}
  configuration of PodSecurity.apiVersion:
    id: admission-plugins/pod-security-version
    required: true
    enum:
      - pod-security.admission.config.k8s.io/v1
      - pod-security.admission.config.k8s.io/v1beta1
      - pod-security.admission.config.k8s.io/v1alpha1
