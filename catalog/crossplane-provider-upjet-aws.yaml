git: https://github.com/crossplane-contrib/provider-upjet-aws
tags: v*
paths: [package/crds]
groups: [aws.upbound.io, "*.aws.upbound.io", aws.m.upbound.io, "*.aws.m.upbound.io"]
