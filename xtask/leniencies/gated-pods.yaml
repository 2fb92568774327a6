- pattern: 'fileKeyRef\.volumeName: (Not found|Invalid value.*emptyDir)'
  reason: a fileKeyRef must name an emptyDir volume, which looks a name up in another list
- pattern: 'volumeMounts.*(subPath|subPathExpr|bindMountOptions): Invalid value.*image volume'
  reason: some options do not go with an image volume, which looks a name up in another list
- pattern: 'Invalid value: "[^"]*:[^"]*".*bits set'
  kinds: [NetworkPolicy, Node, Service]
  reason: host bits of an IPv6 range need arithmetic, so only the customary mistakes are refused
- pattern: 'declaredFeatures\[\d*\]: Invalid value.*sorted'
  kinds: [Node]
  reason: compares list items
- pattern: 'gang\.minCount: Invalid value.*parallelism'
  kinds: [Job, CronJob]
  reason: compares two numbers
- pattern: 'emptyDir\.mode: Invalid value'
  reason: 1024 to 1777 pass, because YAML 1.2 readers take 01777 for 1777
