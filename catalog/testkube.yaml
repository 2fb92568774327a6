git: https://github.com/kubeshop/testkube
tags: ["*", v*]
paths: [k8s/crd]
groups: [executor.testkube.io, tests.testkube.io, testworkflows.testkube.io]
