# Upstream: pkg/apis/core/validation/validation.go: validatePodHostName
version: 1
topic: hostname-override
type: core.v1.PodSpec
gateOn: HostnameOverride
sample: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}
fields:
  hostnameOverride:
    pattern: ^(?&dns-subdomain)$
    maxLength: 64
    message: at most 64 lower-case letters, digits, and inner dashes and dots
    accept: [web, web-0.example.com]
    reject: [Web, web_0, web., ""]
rules:
  - id: hostname-override/no-fqdn
    rule: "!has(self.hostnameOverride) || !self.setHostnameAsFQDN"
    field: hostnameOverride
    message: unset when setHostnameAsFQDN is true
    with: {hostnameOverride: web}
    accept: [{setHostnameAsFQDN: false, hostname: other, subdomain: apps}]
    reject: [{setHostnameAsFQDN: true}]
  - id: hostname-override/no-host-network
    rule: "!has(self.hostnameOverride) || !self.hostNetwork"
    field: hostnameOverride
    message: unset when hostNetwork is true
    with: {hostnameOverride: web}
    accept: [{hostNetwork: false}]
    reject: [{hostNetwork: true}]
