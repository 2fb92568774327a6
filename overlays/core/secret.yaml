# Upstream: pkg/apis/core/validation/validation.go: ValidateSecret
# The server lays stringData over data before it checks a secret.
version: 1
topic: secret
formats:
  json-object-outline:
    pattern: ^\s*(\{\s*("[\s\S]*)?\}|null)\s*$
    message: a JSON object
    accept: ["{}", ' {"auths": {}} ', "null"]
    reject: [text, "[]", "{auths: {}}", '{"auths":', ""]
  # The first three characters hold the first two bytes: white space, "nu", or a brace and what may follow it.
  json-object-outline-base64:
    pattern: ^(e(y[A-DI-L]|3[0-3]|w[k-r0-3])|bnV|[CDI]|.{0,2}[\r\n])
    message: a JSON object in base64
    accept: [e30=, eyJhIjoxfQ==, ewp9, IHt9, bnVsbA==]
    reject: [dGV4dA==, W10=, ZTMwPQ==, ""]
---
kind: Secret
sample: {apiVersion: v1, kind: Secret, metadata: {name: keys}}
fields:
  data: {keys: {format: config-key}}
  stringData: {keys: {format: config-key}, values: {maxLength: 1048576, partOf: secret/total-size}}
  type:
    default: Opaque
    meanings:
      Opaque: any data
      kubernetes.io/basic-auth: a username, a password or both
      kubernetes.io/dockercfg: registry logins in the old format, under .dockercfg
      kubernetes.io/dockerconfigjson: registry logins, under .dockerconfigjson
      kubernetes.io/service-account-token: a lasting token for a service account
      kubernetes.io/ssh-auth: an SSH key, under ssh-privatekey
      kubernetes.io/tls: a certificate and its key, under tls.crt and tls.key
      bootstrap.kubernetes.io/token: a token with which nodes join the cluster
rules:
  - id: secret/service-account-name
    rule: self.type != 'kubernetes.io/service-account-token' || self.metadata.annotations['kubernetes.io/service-account.name'] != ''
    field: metadata
    message: needs the annotation kubernetes.io/service-account.name for this type
    with: {type: kubernetes.io/service-account-token}
    accept: [{metadata: {annotations: {kubernetes.io/service-account.name: a}}}]
    reject: [{}, {metadata: {annotations: {kubernetes.io/service-account.name: ""}}}]
  - id: secret/basic-auth-keys
    rule: >-
      self.type != 'kubernetes.io/basic-auth' ||
      'username' in self.data || 'password' in self.data || 'username' in self.stringData || 'password' in self.stringData
    field: data
    message: this type needs username or password, here or in stringData
    with: {type: kubernetes.io/basic-auth}
    accept: [{data: {username: ""}}, {stringData: {password: a}}]
    reject: [{}, {stringData: {user: a}}]
  - id: secret/tls-keys
    rule: >-
      self.type != 'kubernetes.io/tls' ||
      ('tls.crt' in self.data || 'tls.crt' in self.stringData) && ('tls.key' in self.data || 'tls.key' in self.stringData)
    field: data
    message: this type needs tls.crt and tls.key, here or in stringData
    with: {type: kubernetes.io/tls}
    accept: [{data: {tls.crt: "", tls.key: ""}}, {data: {tls.crt: eA==}, stringData: {tls.key: a}}]
    reject: [{}, {data: {tls.crt: eA==}}, {stringData: {tls.key: a}}]
  - id: secret/ssh-auth-key
    rule: >-
      self.type != 'kubernetes.io/ssh-auth' ||
      ('ssh-privatekey' in self.stringData ? self.stringData['ssh-privatekey'] != '' : self.data['ssh-privatekey'] != '')
    field: data
    message: this type needs an ssh-privatekey that is not empty, here or in stringData
    with: {type: kubernetes.io/ssh-auth}
    accept: [{data: {ssh-privatekey: eA==}}, {data: {ssh-privatekey: ""}, stringData: {ssh-privatekey: a}}]
    reject: [{}, {data: {ssh-privatekey: ""}}, {data: {ssh-privatekey: eA==}, stringData: {ssh-privatekey: ""}}]
  - id: secret/dockercfg-key
    rule: >-
      self.type != 'kubernetes.io/dockercfg' || ('.dockercfg' in self.stringData
      ? self.stringData['.dockercfg'].is('json-object-outline')
      : self.data['.dockercfg'].is('json-object-outline-base64'))
    field: data
    message: this type needs a JSON object under .dockercfg, here in base64 or in stringData
    partOf: secret/dockercfg-json
    with: {type: kubernetes.io/dockercfg}
    accept:
      - data: {.dockercfg: e30=}
      - data: {.dockercfg: eyJhIjoxfQ==}
      - data: {.dockercfg: ewp9}
      - data: {.dockercfg: IHt9}
      - {data: {.dockercfg: eA==}, stringData: {.dockercfg: ' {"auths": {}} '}}
      - stringData: {.dockercfg: "null"}
    reject: [{}, {data: {.dockercfg: ""}}, {data: {.dockercfg: ZTMwPQ==}}, {stringData: {.dockercfg: "[]"}}]
  - id: secret/dockercfg-json
    rule: >-
      self.type != 'kubernetes.io/dockercfg' ||
      isJSON('.dockercfg' in self.stringData ? self.stringData['.dockercfg'] : base64.decode(self.data['.dockercfg']))
    field: data
    message: this type needs well-formed JSON under .dockercfg
    inexpressible: parses JSON
    with: {type: kubernetes.io/dockercfg}
    accept: [{stringData: {.dockercfg: '{"auths": {}}'}}]
    reject: [{stringData: {.dockercfg: '{"auths": }'}}]
  - id: secret/dockerconfigjson-key
    rule: >-
      self.type != 'kubernetes.io/dockerconfigjson' || ('.dockerconfigjson' in self.stringData
      ? self.stringData['.dockerconfigjson'].is('json-object-outline')
      : self.data['.dockerconfigjson'].is('json-object-outline-base64'))
    field: data
    message: this type needs a JSON object under .dockerconfigjson, here in base64 or in stringData
    partOf: secret/dockerconfigjson-json
    with: {type: kubernetes.io/dockerconfigjson}
    accept:
      - data: {.dockerconfigjson: e30=}
      - data: {.dockerconfigjson: eyJhIjoxfQ==}
      - data: {.dockerconfigjson: ewp9}
      - data: {.dockerconfigjson: IHt9}
      - {data: {.dockerconfigjson: eA==}, stringData: {.dockerconfigjson: ' {"auths": {}} '}}
      - stringData: {.dockerconfigjson: "null"}
    reject: [{}, {data: {.dockerconfigjson: ""}}, {data: {.dockerconfigjson: ZTMwPQ==}}, {stringData: {.dockerconfigjson: "[]"}}]
  - id: secret/dockerconfigjson-json
    rule: >-
      self.type != 'kubernetes.io/dockerconfigjson' ||
      isJSON('.dockerconfigjson' in self.stringData ? self.stringData['.dockerconfigjson'] : base64.decode(self.data['.dockerconfigjson']))
    field: data
    message: this type needs well-formed JSON under .dockerconfigjson
    inexpressible: parses JSON
    with: {type: kubernetes.io/dockerconfigjson}
    accept: [{stringData: {.dockerconfigjson: '{"auths": {}}'}}]
    reject: [{stringData: {.dockerconfigjson: '{"auths": }'}}]
  - id: secret/total-size
    rule: >-
      self.data.map(k, !(k in self.stringData), size(base64.decode(self.data[k]))).sum() +
      self.stringData.map(k, size(bytes(self.stringData[k]))).sum() <= 1048576
    message: at most 1 MiB of values in all
    inexpressible: adds up the sizes of all values
