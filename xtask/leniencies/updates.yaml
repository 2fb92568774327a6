# What `check` leaves to the server on an update, and so what `cargo xtask differ-updates` lets it miss, besides check.yaml.
- pattern: 'metadata\.generateName: Invalid value'
  reason: beside a name the prefix has no effect, and which kinds check it again differs by release
- pattern: 'associative list with keys has an element that omits all key fields'
  kinds: [ServiceAccount]
  reason: server-side apply refuses a reference to a Secret that has no name, which a create takes
