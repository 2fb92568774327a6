# Upstream: pkg/credentialprovider/plugin/config.go: validateCredentialProviderConfig
# These are read from source alone: the kubelet opens the file only after it has set up its cgroups.
version: 1
topic: credential-provider
type: io.k8s.config.kubelet.*.CredentialProvider
sample:
  apiVersion: kubelet.config.k8s.io/v1
  kind: CredentialProviderConfig
  providers:
    - {name: a, matchImages: ["*.example"], defaultCacheDuration: 1h, apiVersion: credentialprovider.kubelet.k8s.io/v1}
fields:
  name: {notPattern: '[/ ]|^\.\.?$', message: the name of a file without spaces}
  matchImages: {required: true}
  defaultCacheDuration: {required: true, format: unsigned-duration}
  apiVersion:
    required: true
    enum: [credentialprovider.kubelet.k8s.io/v1, credentialprovider.kubelet.k8s.io/v1beta1, credentialprovider.kubelet.k8s.io/v1alpha1]
---
type: io.k8s.config.kubelet.*.ServiceAccountTokenAttributes
at: providers[].tokenAttributes
with: {serviceAccountTokenAudience: a, requireServiceAccount: true, cacheType: Token}
fields:
  serviceAccountTokenAudience: {required: true}
  requireServiceAccount: {required: true, pointer: true}
  cacheType: {enum: [Token, ServiceAccount]}
  requiredServiceAccountAnnotationKeys: {unique: true}
  optionalServiceAccountAnnotationKeys: {unique: true}
