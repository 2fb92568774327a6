git: https://github.com/Azure/azure-service-operator
tags: v*
asset: https://github.com/Azure/azure-service-operator/releases/download/{tag}/azureserviceoperator_customresourcedefinitions_{tag}.yaml
groups: ["*.azure.com"]
unproven: the release's asset was not downloaded
