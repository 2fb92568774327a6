# Upstream: pkg/apis/networking/validation/validation.go: validateIngressClassSpecUpdate,
#   ValidateIPAddressUpdate, ValidateServiceCIDRUpdate, validateClusterCIDRUpdateSpec
version: 1
topic: ingress-class
type: networking.v1.IngressClassSpec
sample: {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: public}, spec: {controller: example.com/ingress}}
fields:
  controller: {immutable: true, reject: [example.com/other]}
---
topic: ip-address
type: networking.*.IPAddressSpec
sample:
  apiVersion: networking.k8s.io/v1
  kind: IPAddress
  metadata: {name: 192.0.2.1}
  spec: {parentRef: {resource: services, name: web}}
fields:
  parentRef: {immutable: true, reject: [{resource: services, name: db}]}
---
topic: service-cidr
type: networking.*.ServiceCIDRSpec
sample: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: extra}, spec: {cidrs: [10.200.0.0/16]}}
fields:
  cidrs:
    - {immutable: true, until: "1.32", reject: [[10.201.0.0/16], &both [10.200.0.0/16, "2001:db8::/112"]]}
    - immutable: size(oldSelf.cidrs) != 1 || size(self.cidrs) != 2 || self.cidrs[0] != oldSelf.cidrs[0]
      message: except by adding a range of the other family at the end
      since: "1.33"
      accept: [*both]
      reject: [[10.201.0.0/16], ["2001:db8::/112", 10.200.0.0/16]]
    - {onUpdate: ratchet, since: "1.33"}
---
topic: cluster-cidr
kind: networking.k8s.io/ClusterCIDR
until: "1.25"
sample:
  apiVersion: networking.k8s.io/v1alpha1
  kind: ClusterCIDR
  metadata: {name: pods}
  spec: {ipv4: 10.0.0.0/16, perNodeHostBits: 8}
fields:
  spec: {immutable: true, reject: [{ipv4: 10.0.0.0/16, perNodeHostBits: 6}]}
