git: https://github.com/aws-controllers-k8s/cognitoidentityprovider-controller
tags: v*
paths: [config/crd/bases]
groups: [cognitoidentityprovider.services.k8s.aws]
