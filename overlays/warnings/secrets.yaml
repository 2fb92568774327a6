# Upstream: pkg/registry/core/secret/strategy.go: warningsForSecret
# The server loads a TLS Secret's key pair. These rules look only for the PEM blocks, and not at what is in them.
# A value in stringData replaces the one in data. A key that is in neither is refused.
version: 1
topic: warning
kind: core/Secret
since: "1.27"
sample: {apiVersion: v1, kind: Secret, metadata: {name: keys}, type: kubernetes.io/tls}
rules:
  - id: warning/tls-certificate
    severity: warning
    rule: >-
      self.type != 'kubernetes.io/tls' || ('tls.crt' in self.stringData
        ? self.stringData.all(k, k != 'tls.crt' || self.stringData[k].contains('-----BEGIN CERTIFICATE-----'))
        : self.data.all(k, k != 'tls.crt' || string(base64.decode(self.data[k])).contains('-----BEGIN CERTIFICATE-----')))
    message: needs a certificate in PEM form as tls.crt
    accept: [{type: Opaque, stringData: {tls.crt: text}}]
    reject: [{stringData: {tls.crt: text, tls.key: text}}, {data: {tls.crt: "", tls.key: ""}}]
  - id: warning/tls-key
    severity: warning
    rule: >-
      self.type != 'kubernetes.io/tls' || ('tls.key' in self.stringData
        ? self.stringData.all(k, k != 'tls.key' || self.stringData[k].contains('PRIVATE KEY-----'))
        : self.data.all(k, k != 'tls.key' || string(base64.decode(self.data[k])).contains('PRIVATE KEY-----')))
    message: needs a private key in PEM form as tls.key
    accept: [{type: Opaque, stringData: {tls.key: text}}]
    reject: [{stringData: {tls.crt: text, tls.key: text}}, {data: {tls.crt: dGV4dA==, tls.key: dGV4dA==}}]
