# What `check` leaves to the server on an update, and so what `cargo xtask differ-updates` lets it miss, besides check.yaml.
- pattern: 'metadata\.generateName: Invalid value'
  reason: beside a name the prefix has no effect, and which kinds check it again differs by release
- pattern: 'associative list with keys has an element that omits all key fields'
  reason: server-side apply refuses an item without its key where a create takes it, as in a status
- pattern: 'metadata\.deletion(Timestamp|GracePeriodSeconds): Invalid value'
  reason: where both manifests have one, the object may be in deletion
- pattern: 'spec\.(clusterIPs\[\d+\]: Invalid value: \["[0-9a-f][^\]]*\]: may not change|healthCheckNodePort: Forbidden: field is immutable)'
  kinds: [Service]
  reason: only the cluster knows an address or a port that the earlier manifest left to it
- pattern: 'typed patch object .*(\.status\b|\.fieldsV1: expected map)'
  reason: server-side apply checks the types of what a create throws away or keeps as raw text
