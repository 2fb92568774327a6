# Upstream: cmd/kubeadm/app/apis/kubeadm/validation/validation.go
# Upstream: cmd/kubeadm/app/apis/bootstraptoken/v1/utils.go: NewBootstrapTokenString
version: 1
topic: kubeadm
formats:
  bootstrap-token:
    pattern: ^[a-z0-9]{6}\.[a-z0-9]{16}$
    message: a token of 6 lower-case letters or digits, a dot, and 16 more
    accept: [abcdef.0123456789abcdef]
    reject: [abcdef, ABCDEF.0123456789ABCDEF]
  certificate-name:
    rule: self.is('ip') || self.matches('^([*][.])?[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
    message: an IP address, or a lower-case DNS name that may start with *.
    accept: [a.example, "*.a.example", 192.0.2.1]
    reject: ["https://a.example", "a.example:6443", a_b]
  subnets:
    pattern: ^[0-9A-Fa-f:.]+/[0-9]+(,[0-9A-Fa-f:.]+/[0-9]+)?$
    message: a CIDR range, or one of each IP family with a comma between them
    inexpressible: the addresses, their families and the ranges' sizes are not checked
    accept: [10.96.0.0/16]
    reject: [10.96.0.0, "10.96.0.0/16, 10.97.0.0/16"]
---
type: [io.k8s.config.shared.BootstrapToken, io.k8s.config.kubeadm.*.BootstrapToken]
sample:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: InitConfiguration
  bootstrapTokens: [{token: abcdef.0123456789abcdef}]
fields:
  token: {format: bootstrap-token, pointer: true}
  usages[]: {enum: [signing, authentication], accept: [authentication]}
  groups[]:
    pattern: ^system:bootstrappers:[a-z0-9:-]*[a-z0-9]$
    message: "a lower-case group that starts with system:bootstrappers:"
    accept: ["system:bootstrappers:a"]
    reject: [a]
rules:
  - id: kubeadm/token-lifetime
    atMostOneOf: [ttl, expires]
    accept: [{ttl: 1h}]
    reject: [{ttl: 1h, expires: "2030-01-31T12:00:00Z"}]
---
type: io.k8s.config.kubeadm.*.APIEndpoint
at: localAPIEndpoint
fields:
  advertiseAddress: {format: ip}
  bindPort: {format: port-number}
---
type: io.k8s.config.kubeadm.*.NodeRegistrationOptions
at: nodeRegistration
fields:
  # kubeadm trims the name and makes it lower case.
  name:
    pattern: ^\s*[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?\s*$
    message: a host name of letters, digits, and inner dashes and dots
    accept: [a.example, Node-1]
    reject: [a_b, a-]
---
type: io.k8s.config.kubeadm.v1beta4.NodeRegistrationOptions
at: nodeRegistration
fields:
  imagePullPolicy: {enum: [Always, IfNotPresent, Never]}
---
type: io.k8s.config.kubeadm.*.Arg
at: nodeRegistration.kubeletExtraArgs[]
with: {name: a}
fields:
  name: {required: true}
---
type: [io.k8s.config.kubeadm.v1beta4.InitConfiguration, io.k8s.config.kubeadm.v1beta4.JoinControlPlane]
fields:
  certificateKey:
    pattern: ^[0-9A-Fa-f]{64}$
    message: a key of 64 hexadecimal digits
    accept: [0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef]
    reject: [0123456789abcdef]
---
type: io.k8s.config.kubeadm.*.ClusterConfiguration
sample: {apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration}
fields:
  certificatesDir: {format: absolute-host-path}
  encryptionAlgorithm: {enum: [RSA-2048, RSA-3072, RSA-4096, ECDSA-P256, ECDSA-P384]}
  networking.dnsDomain: {format: dns-subdomain}
  networking.serviceSubnet: {format: subnets}
  networking.podSubnet: {format: subnets}
  # kubeadm makes these lower case, and not those of etcd.
  apiServer.certSANs[]:
    pattern: ^((\*\.)?[-A-Za-z0-9.]+|[0-9A-Fa-f:.]+)$
    message: an IP address, or a DNS name that may start with *.
    inexpressible: only the characters are checked
    accept: [A.example, "*.a.example", "2001:db8::1"]
    reject: ["https://a.example", "x.example:6443", a_b]
  controlPlaneEndpoint:
    notPattern: '[/ _]'
    message: a host with an optional port, and no scheme or path
    inexpressible: only some characters are checked
    accept: ["a.example:6443", a.example]
    reject: ["https://a.example:6443"]
  etcd.local.dataDir: {format: absolute-host-path}
  etcd.local.serverCertSANs[]: {format: certificate-name}
  etcd.local.peerCertSANs[]: {format: certificate-name}
---
type: io.k8s.config.kubeadm.*.Etcd
given: {etcd: {external: {endpoints: ["https://127.0.0.1:1"]}}}
rules:
  - id: kubeadm/one-etcd
    atMostOneOf: [local, external]
    accept: [{external: null, local: {}}]
    reject: [{local: {}}]
---
type: io.k8s.config.kubeadm.*.ExternalEtcd
given: {etcd: {external: {endpoints: ["https://127.0.0.1:1"], caFile: /dev/null/a, certFile: /dev/null/b, keyFile: /dev/null/c}}}
fields:
  endpoints: {required: true}
  endpoints[]: {pattern: "^[A-Za-z][-+.A-Za-z0-9]*:", message: a URL with a scheme, accept: ["https://127.0.0.1:1"], reject: [127.0.0.1]}
  caFile: {format: absolute-host-path}
  certFile: {format: absolute-host-path}
  keyFile: {format: absolute-host-path}
rules:
  - id: kubeadm/etcd-client-files
    rule: has(self.certFile) == has(self.keyFile) && (!has(self.certFile) || has(self.caFile))
    message: needs certFile and keyFile together, and caFile with them
    accept: [{certFile: null, keyFile: null}]
    reject: [{keyFile: null}, {caFile: null}]
---
type: io.k8s.config.kubeadm.*.JoinConfiguration
sample:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: JoinConfiguration
  discovery: {bootstrapToken: {token: abcdef.0123456789abcdef, apiServerEndpoint: "127.0.0.1:1", unsafeSkipCAVerification: true}}
fields:
  caCertPath: {format: absolute-host-path, pattern: \.crt$, message: an absolute path that ends in .crt, accept: [/dev/null/a.crt]}
  discovery: {required: true}
  discovery.tlsBootstrapToken: {format: bootstrap-token}
---
type: io.k8s.config.kubeadm.*.Discovery
rules:
  - id: kubeadm/one-discovery
    exactlyOneOf: [bootstrapToken, file]
    accept: [{bootstrapToken: null, file: {kubeConfigPath: /dev/null}}]
    reject: [{file: {kubeConfigPath: /dev/null}}]
---
type: io.k8s.config.kubeadm.*.BootstrapTokenDiscovery
fields:
  token: {required: true, format: bootstrap-token}
  apiServerEndpoint:
    required: true
    pattern: '^(\[[^\[\]]*\]|[^:\[\]]*):[^:\[\]]*$'
    message: a host and a port, as in 192.0.2.1:6443
    accept: ["127.0.0.1:1", "[::1]:1"]
    reject: [127.0.0.1, "https://127.0.0.1:1"]
rules:
  - id: kubeadm/ca-hashes
    rule: has(self.caCertHashes) || self.unsafeSkipCAVerification
    field: caCertHashes
    message: needed unless unsafeSkipCAVerification is true
    accept: [{unsafeSkipCAVerification: false, caCertHashes: ["sha256:00"]}]
    reject: [{unsafeSkipCAVerification: false}]
---
type: io.k8s.config.kubeadm.*.ResetConfiguration
sample: {apiVersion: kubeadm.k8s.io/v1beta4, kind: ResetConfiguration}
fields:
  certificatesDir: {format: absolute-host-path}
  unmountFlags[]: {enum: [MNT_FORCE, MNT_DETACH, MNT_EXPIRE, UMOUNT_NOFOLLOW]}
---
type: [io.k8s.config.kubeadm.*.UpgradeApplyConfiguration, io.k8s.config.kubeadm.*.UpgradeNodeConfiguration]
sample: {apiVersion: kubeadm.k8s.io/v1beta4, kind: UpgradeConfiguration}
fields:
  imagePullPolicy: {enum: [Always, IfNotPresent, Never]}
  patches.directory: {required: true, format: absolute-host-path}
