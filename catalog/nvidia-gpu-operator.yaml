git: https://github.com/NVIDIA/gpu-operator
tags: v*
paths: [deployments/gpu-operator/crds/nvidia.com_*.yaml]
groups: [nvidia.com]
