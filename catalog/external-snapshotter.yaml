git: https://github.com/kubernetes-csi/external-snapshotter
tags: v*
paths: [client/config/crd]
groups: [groupsnapshot.storage.k8s.io, snapshot.storage.k8s.io]
