git: https://github.com/intel/intel-device-plugins-for-kubernetes
tags: v*
paths: [deployments/operator/crd/bases]
groups: [deviceplugin.intel.com, fpga.intel.com]
