# The kinds of Kubernetes' configuration files, and the Go types that they are decoded into.
#
# A package is named without its last part, which is the API version. Its types are called io.k8s.config.AREA.VERSION.NAME,
# and those of any other package io.k8s.config.shared.NAME.
areas:
  kubelet: k8s.io/kubelet/config
  kubeproxy: k8s.io/kube-proxy/config
  scheduler: k8s.io/kube-scheduler/config
  kubeadm: k8s.io/kubernetes/cmd/kubeadm/app/apis/kubeadm
  apiserver: k8s.io/apiserver/pkg/apis/apiserver
  audit: k8s.io/apiserver/pkg/apis/audit
  podsecurity: k8s.io/pod-security-admission/admission/api
  resourcequota: k8s.io/apiserver/pkg/admission/plugin/resourcequota/apis/resourcequota
  webhook: k8s.io/apiserver/pkg/admission/plugin/webhook/config/apis/webhookadmission
  admissionpolicy: k8s.io/apiserver/pkg/admission/plugin/policy/config/apis/policyconfig
  eventratelimit: k8s.io/kubernetes/plugin/pkg/admission/eventratelimit/apis/eventratelimit
  podtolerations: k8s.io/kubernetes/plugin/pkg/admission/podtolerationrestriction/apis/podtolerationrestriction

# The Go type has the kind's name, unless `type` gives another.
kinds:
  - {area: kubelet, group: kubelet.config.k8s.io, kind: KubeletConfiguration, versions: [v1beta1],
     description: "Settings of the kubelet, for its --config and --config-dir."}
  - {area: kubelet, group: kubelet.config.k8s.io, kind: CredentialProviderConfig, versions: [v1alpha1, v1beta1, v1],
     description: "The programs that give the kubelet credentials for images, for its --image-credential-provider-config."}
  - {area: kubeproxy, group: kubeproxy.config.k8s.io, kind: KubeProxyConfiguration, versions: [v1alpha1],
     description: "Settings of kube-proxy, for its --config."}
  - {area: scheduler, group: kubescheduler.config.k8s.io, kind: KubeSchedulerConfiguration, versions: [v1beta2, v1beta3, v1],
     description: "The profiles and plugins of kube-scheduler, for its --config."}
  - {area: kubeadm, group: kubeadm.k8s.io, kind: InitConfiguration, versions: [v1beta2, v1beta3, v1beta4],
     description: "What `kubeadm init` needs to know of the first node."}
  - {area: kubeadm, group: kubeadm.k8s.io, kind: ClusterConfiguration, versions: [v1beta2, v1beta3, v1beta4],
     description: "What kubeadm needs to know of the whole cluster."}
  - {area: kubeadm, group: kubeadm.k8s.io, kind: JoinConfiguration, versions: [v1beta2, v1beta3, v1beta4],
     description: "How `kubeadm join` finds a cluster and adds a node to it."}
  - {area: kubeadm, group: kubeadm.k8s.io, kind: ResetConfiguration, versions: [v1beta4],
     description: "Options of `kubeadm reset`."}
  - {area: kubeadm, group: kubeadm.k8s.io, kind: UpgradeConfiguration, versions: [v1beta4],
     description: "Options of the commands under `kubeadm upgrade`."}
  - {area: audit, group: audit.k8s.io, kind: Policy, versions: [v1],
     description: "Which requests kube-apiserver logs, and in how much detail, for its --audit-policy-file."}
  - {area: apiserver, group: apiserver.config.k8s.io, kind: EncryptionConfiguration, versions: [v1],
     description: "How kube-apiserver encrypts objects in etcd, for its --encryption-provider-config."}
  - {area: apiserver, group: apiserver.config.k8s.io, kind: AuthenticationConfiguration, versions: [v1alpha1, v1beta1, v1],
     description: "The token issuers that kube-apiserver trusts, for its --authentication-config."}
  - {area: apiserver, group: apiserver.config.k8s.io, kind: AuthorizationConfiguration, versions: [v1alpha1, v1beta1, v1],
     description: "The authorizers that kube-apiserver asks in turn, for its --authorization-config."}
  - {area: apiserver, group: apiserver.config.k8s.io, kind: TracingConfiguration, versions: [v1alpha1, v1beta1, v1],
     description: "Where kube-apiserver sends traces, for its --tracing-config-file."}
  - {area: apiserver, group: apiserver.k8s.io, kind: EgressSelectorConfiguration, versions: [v1alpha1, v1beta1],
     description: "The proxies through which kube-apiserver connects, for its --egress-selector-config-file."}
  - {area: apiserver, group: apiserver.config.k8s.io, kind: AdmissionConfiguration, versions: [v1],
     description: &admission "Settings of kube-apiserver's admission plugins, for its --admission-control-config-file."}
  - {area: apiserver, group: apiserver.k8s.io, kind: AdmissionConfiguration, versions: [v1alpha1], description: *admission}
  - {area: podsecurity, group: pod-security.admission.config.k8s.io, kind: PodSecurityConfiguration,
     versions: [v1alpha1, v1beta1, v1], description: "The default levels and the exemptions of the admission plugin PodSecurity."}
  - {area: resourcequota, group: apiserver.config.k8s.io, kind: ResourceQuotaConfiguration, type: Configuration, versions: [v1],
     description: &quota "What the admission plugin ResourceQuota refuses unless a quota covers it."}
  - {area: resourcequota, group: resourcequota.admission.k8s.io, kind: Configuration, versions: [v1alpha1, v1beta1],
     description: *quota}
  - {area: webhook, group: apiserver.config.k8s.io, kind: WebhookAdmissionConfiguration, type: WebhookAdmission, versions: [v1],
     description: &webhook "Settings of the admission plugins that call webhooks."}
  - {area: webhook, group: apiserver.config.k8s.io, kind: WebhookAdmission, versions: [v1alpha1], description: *webhook}
  - {area: admissionpolicy, group: apiserver.config.k8s.io, kind: ValidatingAdmissionPolicyConfiguration, versions: [v1],
     description: "Settings of the admission plugin ValidatingAdmissionPolicy."}
  - {area: admissionpolicy, group: apiserver.config.k8s.io, kind: MutatingAdmissionPolicyConfiguration, versions: [v1],
     description: "Settings of the admission plugin MutatingAdmissionPolicy."}
  - {area: eventratelimit, group: eventratelimit.admission.k8s.io, kind: Configuration, versions: [v1alpha1],
     description: "The limits of the admission plugin EventRateLimit."}
  - {area: podtolerations, group: podtolerationrestriction.admission.k8s.io, kind: Configuration, versions: [v1alpha1],
     description: "The default and the allowed tolerations of the admission plugin PodTolerationRestriction."}

# The fields whose type depends on another field, by the name of their struct. A type without an area is the struct's
# neighbour. An admission plugin has the same fields in all its API versions, so the newest stands for them.
cases:
  PluginConfig:
    field: args
    when: name
    types:
      DefaultPreemption: DefaultPreemptionArgs
      DynamicResources: DynamicResourcesArgs
      InterPodAffinity: InterPodAffinityArgs
      NodeAffinity: NodeAffinityArgs
      NodeResourcesBalancedAllocation: NodeResourcesBalancedAllocationArgs
      NodeResourcesFit: NodeResourcesFitArgs
      PodTopologySpread: PodTopologySpreadArgs
      VolumeBinding: VolumeBindingArgs
  AdmissionPluginConfiguration:
    field: configuration
    when: name
    types:
      EventRateLimit: eventratelimit.v1alpha1.Configuration
      MutatingAdmissionPolicy: admissionpolicy.v1.MutatingAdmissionPolicyConfiguration
      MutatingAdmissionWebhook: webhook.v1.WebhookAdmission
      PodSecurity: podsecurity.v1.PodSecurityConfiguration
      PodTolerationRestriction: podtolerations.v1alpha1.Configuration
      ResourceQuota: resourcequota.v1.Configuration
      ValidatingAdmissionPolicy: admissionpolicy.v1.ValidatingAdmissionPolicyConfiguration
      ValidatingAdmissionWebhook: webhook.v1.WebhookAdmission

# The JSON of Go's own types.
primitives:
  string: {type: string}
  bool: {type: boolean}
  int: &int64 {type: integer, format: int64}
  int32: {type: integer, format: int32}
  int64: *int64
  uint32: {type: integer, format: int64, minimum: 0, maximum: 4294967295}
  float32: {type: number}
  float64: {type: number}
  time.Duration: *int64

# The types that decode themselves, by their name in Go: the name that each gets, and its JSON. The reader knows those of
# apimachinery by their usual names.
decoders:
  Duration: {name: io.k8s.config.shared.Duration, schema: {type: string}}
  TimeOrMetaDuration: {name: io.k8s.config.shared.DurationOrNanoseconds, schema: {type: [string, integer]}}
  BootstrapTokenString: {name: io.k8s.config.shared.BootstrapTokenString, schema: {type: string}}
  Time: {name: io.k8s.apimachinery.pkg.apis.meta.v1.Time, schema: {type: string}}
  Quantity: &quantity {name: io.k8s.apimachinery.pkg.api.resource.Quantity, schema: {type: string}}
  QuantityValue: *quantity
  RawExtension: &anything {name: io.k8s.config.shared.Anything, schema: {x-kubernetes-preserve-unknown-fields: true}}
  Unknown: *anything
  FieldsV1: *anything
