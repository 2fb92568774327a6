git: https://github.com/crossplane-contrib/provider-terraform
tags: v*
paths: [package/crds]
groups: [tf.m.upbound.io, tf.upbound.io]
