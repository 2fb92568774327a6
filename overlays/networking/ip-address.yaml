# Upstream: pkg/apis/networking/validation/validation.go: ValidateIPAddress, ValidateIPAddressName
version: 1
topic: ip-address
kind: networking.k8s.io/*/IPAddress
sample:
  apiVersion: networking.k8s.io/v1
  kind: IPAddress
  metadata: {name: 192.0.2.1}
  spec: {parentRef: {resource: services, name: web}}
fields:
  metadata.name:
    - {format: ip-canonical}
    - notPattern: ':.*\.'
      id: ip-address/name-not-mapped
      message: a plain IPv4 address, not one mapped into IPv6
      since: "1.33"
      accept: [192.0.2.1]
      reject: ["::ffff:192.0.2.1"]
  # The server adds no suffix for this kind.
  metadata.generateName: {format: ip-canonical, accept: [192.0.2.1]}
  spec.parentRef: {required: true}
  spec.parentRef.group: {format: dns-subdomain}
  spec.parentRef.resource: {required: true, format: path-segment}
  spec.parentRef.name: {required: true, format: path-segment}
  spec.parentRef.namespace: {format: path-segment}
