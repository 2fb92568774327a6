# Upstream: pkg/registry/authentication/tokenreview/storage.go: REST.Create
version: 1
topic: token-review
type: authentication.v1.TokenReviewSpec
sample: {apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: abc}}
fields:
  token: {required: true}
