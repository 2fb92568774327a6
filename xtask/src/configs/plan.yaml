# What `cargo xtask configs` tries. Every address here is on loopback or is only compared, and every socket is under
# /dev/null, where none can be.
#
# A sample has each struct of its kind, so that every field gets changed. A field that a release lacks is taken out for it.
# `fixed` has the values that are put into every file, since a default would have the program look at the machine.
# `since` is the first minor to ask, for a kind that older releases pass over without a word.
samples:
  - program: kubelet
    apiVersions: [kubelet.config.k8s.io/v1beta1]
    file:
      kind: KubeletConfiguration
      authentication: {x509: {}, webhook: {enabled: true}, anonymous: {enabled: false}}
      authorization: {mode: Webhook, webhook: {}}
      clusterDNS: [127.0.0.1]
      containerRuntimeEndpoint: unix:///dev/null/cri
      crashLoopBackOff: {}
      enforceNodeAllocatable: [pods]
      evictionHard: {memory.available: 100Mi}
      failCgroupV1: false
      logging: {vmodule: [{filePattern: a, verbosity: 1}], options: {json: {}, text: {}}}
      memorySwap: {}
      registerWithTaints: [{key: a, value: b, effect: NoSchedule}]
      reservedMemory: [{numaNode: 0, limits: {memory: 1Gi}}]
      shutdownGracePeriodByPodPriority: [{priority: 0, shutdownGracePeriodSeconds: 10}]
      staticPodURLHeader: {a: [b]}
      userNamespaces: {}
  - program: kube-proxy
    apiVersions: [kubeproxy.config.k8s.io/v1alpha1]
    file:
      kind: KubeProxyConfiguration
      mode: ipvs
      clientConnection: {}
      conntrack: {}
      detectLocal: {}
      iptables: {}
      ipvs: {excludeCIDRs: [127.0.0.0/8]}
      logging: {}
      nftables: {}
      nodePortAddresses: [127.0.0.0/8]
      winkernel: {}
  - program: kube-scheduler
    apiVersions: [kubescheduler.config.k8s.io/v1beta2, kubescheduler.config.k8s.io/v1beta3, kubescheduler.config.k8s.io/v1]
    file:
      kind: KubeSchedulerConfiguration
      clientConnection: {}
      leaderElection: {}
      extenders:
        - {urlPrefix: "https://127.0.0.1:1", prioritizeVerb: a, weight: 1, tlsConfig: {}, managedResources: [{name: example.com/a}]}
      profiles:
        - schedulerName: a
          plugins: {score: {enabled: [{name: ImageLocality, weight: 2}], disabled: [{name: TaintToleration}]}}
          pluginConfig:
            - {name: DefaultPreemption, args: {}}
            - {name: DynamicResources, args: {}}
            - {name: InterPodAffinity, args: {}}
            - {name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu, weight: 1}]}}
            - {name: VolumeBinding, args: {}}
            - {name: OfAnotherBuild, args: {resources: any}}
            - name: NodeAffinity
              args:
                addedAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}]}]
            - name: NodeResourcesFit
              args:
                ignoredResources: [example.com/b]
                scoringStrategy:
                  type: RequestedToCapacityRatio
                  resources: [{name: cpu, weight: 1}]
                  requestedToCapacityRatio: {shape: [{utilization: 10, score: 1}]}
            - name: PodTopologySpread
              args: {defaultingType: List, defaultConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]}
  - program: kubeadm
    apiVersions: &kubeadm [kubeadm.k8s.io/v1beta2, kubeadm.k8s.io/v1beta3, kubeadm.k8s.io/v1beta4]
    fixed: {/nodeRegistration/criSocket: "unix:///dev/null/cri", /localAPIEndpoint/advertiseAddress: 192.0.2.1}
    file:
      kind: InitConfiguration
      bootstrapTokens: [{token: abcdef.0123456789abcdef, usages: [authentication], groups: ["system:bootstrappers:a"]}]
      nodeRegistration: {name: a, taints: [{key: a, effect: NoSchedule}]}
      localAPIEndpoint: {}
      patches: {}
      timeouts: {}
  - program: kubeadm
    apiVersions: *kubeadm
    file:
      kind: ClusterConfiguration
      apiServer: {certSANs: [a.example], extraVolumes: [{name: a}], extraEnvs: [{name: A, valueFrom: {fieldRef: {}}}]}
      controllerManager: {}
      dns: {}
      etcd: {local: {serverCertSANs: [a.example]}}
      networking: {}
      proxy: {}
  - program: kubeadm
    apiVersions: *kubeadm
    fixed: {/nodeRegistration/criSocket: "unix:///dev/null/cri"}
    file:
      kind: JoinConfiguration
      discovery: {bootstrapToken: {token: abcdef.0123456789abcdef, apiServerEndpoint: "127.0.0.1:1", caCertHashes: ["sha256:00"]}}
      controlPlane: {localAPIEndpoint: {advertiseAddress: 192.0.2.1}}
      nodeRegistration: {name: a}
  - program: kubeadm
    apiVersions: [kubeadm.k8s.io/v1beta4]
    since: 31
    fixed: {/criSocket: "unix:///dev/null/cri"}
    file: {kind: ResetConfiguration, unmountFlags: [MNT_DETACH], timeouts: {}}
  - program: kubeadm-upgrade
    apiVersions: [kubeadm.k8s.io/v1beta4]
    since: 31
    file: {kind: UpgradeConfiguration, apply: {patches: {directory: /dev/null/a}}, diff: {}, node: {}, plan: {}}
  - program: {kube-apiserver: --audit-policy-file}
    apiVersions: [audit.k8s.io/v1]
    file:
      kind: Policy
      metadata: {name: Any name}
      omitStages: [RequestReceived]
      rules:
        - {level: None, nonResourceURLs: [/healthz*]}
        - {level: Request, verbs: [get], resources: [{group: apps, resources: [deployments], resourceNames: [a]}]}
  - program: {kube-apiserver: --encryption-provider-config}
    apiVersions: [apiserver.config.k8s.io/v1]
    file:
      kind: EncryptionConfiguration
      resources:
        - resources: [secrets]
          providers:
            - aescbc: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}
            - secretbox: {keys: [{name: a, secret: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=}]}
            - kms: {name: a, endpoint: "unix:///dev/null/kms"}
            - identity: {}
  - program: {kube-apiserver: --authentication-config}
    apiVersions: &apiserver [apiserver.config.k8s.io/v1alpha1, apiserver.config.k8s.io/v1beta1, apiserver.config.k8s.io/v1]
    file:
      kind: AuthenticationConfiguration
      anonymous: {enabled: true, conditions: [{path: /livez}]}
      jwt:
        - issuer: {url: "https://127.0.0.1:1", audiences: [a]}
          claimValidationRules: [{claim: a, requiredValue: b}]
          claimMappings:
            username: {claim: sub, prefix: ""}
            groups: {expression: claims.groups}
            uid: {claim: sub}
            extra: [{key: example.com/a, valueExpression: claims.sub}]
          userValidationRules: [{expression: "true"}]
  - program: {kube-apiserver: --authorization-config}
    apiVersions: *apiserver
    file:
      kind: AuthorizationConfiguration
      authorizers:
        - {type: RBAC, name: rbac}
        - type: Webhook
          name: hook
          webhook:
            timeout: 3s
            subjectAccessReviewVersion: v1
            matchConditionSubjectAccessReviewVersion: v1
            matchConditions: [{expression: "true"}]
            failurePolicy: Deny
            connectionInfo: {type: KubeConfigFile, kubeConfigFile: /proc/self/cwd/kubeconfig}
  - program: {kube-apiserver: --tracing-config-file}
    apiVersions: *apiserver
    fixed: {/endpoint: "127.0.0.1:1"}
    file: {kind: TracingConfiguration}
  - program: {kube-apiserver: --egress-selector-config-file}
    apiVersions: [apiserver.k8s.io/v1alpha1, apiserver.k8s.io/v1beta1]
    file:
      kind: EgressSelectorConfiguration
      egressSelections: [{name: cluster, connection: {proxyProtocol: GRPC, transport: {uds: {udsName: /dev/null/proxy}}}}]
  - program: {kube-apiserver: --admission-control-config-file}
    apiVersions: [apiserver.k8s.io/v1alpha1, apiserver.config.k8s.io/v1]
    file:
      kind: AdmissionConfiguration
      plugins:
        - name: PodSecurity
          configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration, defaults: {}}
        - name: EventRateLimit
          configuration: {apiVersion: eventratelimit.admission.k8s.io/v1alpha1, kind: Configuration, limits: [{type: Server, qps: 1, burst: 1}]}
        - name: ResourceQuota
          configuration: {apiVersion: apiserver.config.k8s.io/v1, kind: ResourceQuotaConfiguration}
        - {name: OfAnotherBuild, configuration: {defaults: any}}
  - program: {admission-plugin: PodSecurity}
    apiVersions:
      - pod-security.admission.config.k8s.io/v1alpha1
      - pod-security.admission.config.k8s.io/v1beta1
      - pod-security.admission.config.k8s.io/v1
    file: {kind: PodSecurityConfiguration, defaults: {enforce: baseline}, exemptions: {namespaces: [a], runtimeClasses: [a], usernames: [a]}}
  - program: {admission-plugin: ResourceQuota}
    apiVersions: [apiserver.config.k8s.io/v1]
    file:
      kind: ResourceQuotaConfiguration
      limitedResources: &limited [{resource: pods, matchScopes: [{scopeName: PriorityClass, operator: In, values: [a]}]}]
  - program: {admission-plugin: ResourceQuota}
    apiVersions: [resourcequota.admission.k8s.io/v1alpha1, resourcequota.admission.k8s.io/v1beta1]
    file: {kind: Configuration, limitedResources: *limited}
  - program: {admission-plugin: ValidatingAdmissionWebhook}
    apiVersions: [apiserver.config.k8s.io/v1]
    file: {kind: WebhookAdmissionConfiguration, kubeConfigFile: /dev/null}
  - program: {admission-plugin: MutatingAdmissionWebhook}
    apiVersions: [apiserver.config.k8s.io/v1alpha1]
    file: {kind: WebhookAdmission, kubeConfigFile: /dev/null}
  - program: {admission-plugin: EventRateLimit}
    apiVersions: [eventratelimit.admission.k8s.io/v1alpha1]
    file: {kind: Configuration, limits: [{type: Namespace, qps: 1, burst: 1}]}
  - program: {admission-plugin: PodTolerationRestriction}
    apiVersions: [podtolerationrestriction.admission.k8s.io/v1alpha1]
    file: {kind: Configuration, default: [{key: a, operator: Equal, value: b}], whitelist: [{operator: Exists}]}

notAsked:
  CredentialProviderConfig: the kubelet opens it only after it has set up its cgroups
  ValidatingAdmissionPolicyConfiguration: it is new in 1.36, and conda-forge has no program of that release
  MutatingAdmissionPolicyConfiguration: it is new in 1.36, and conda-forge has no program of that release

# What each place is set to.
values: [null, true, 0, -1, 2, 101, 70000, 1.5, "", a, Not a name, /dev/null/a, 0s, 10s, -10s, [], [a], {}, {unheardOf: b}]

# The kubelet applies these only after the point at which it is stopped. They are read from its source.
rulesPastTheStop:
  - KubeletConfiguration/authorization.mode
  - KubeletConfiguration/configMapAndSecretChangeDetectionStrategy
  - KubeletConfiguration/cpuManagerPolicy
  - KubeletConfiguration/evictionHard
  - KubeletConfiguration/evictionSoft
  - KubeletConfiguration/memoryManagerPolicy
  - KubeletConfiguration/tlsMinVersion

# Why a file that a program refuses may pass, with pieces of the errors that each reason explains.
misses:
  it depends on the release or on a feature gate:
    [feature gate, FeatureGate, is disabled, ProxyMode, swapBehavior, certificateKey, 'kubeConfigFile: Invalid value: \"\"',
     containerLogMaxFiles, runOnce, is not supported in v2]
  it depends on the machine or on another file: [error loading file, not a directory, no such file, kubeconfig]
  only the program compiles CEL, or knows its plugins and versions:
    [compilation failed, does not exist, is registered for version, were not of type, howHiddenMetrics, show-hidden-metrics, Cipher suite]
  a null for a duration, which is as good as absent to every other Go type: ['invalid duration \"\"', 'invalid duration ""']
  a rule that no overlay states yet:
    [hostport, ClusterCIDRs, SyncPeriod, must be greater than imageMinimumGCAge, podtolerationrestriction., service.connection]
