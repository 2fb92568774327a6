# What `check` leaves to the server on an update, and so what `cargo xtask differ-updates` lets it miss, besides check.yaml.
- pattern: 'metadata\.generateName: Invalid value'
  reason: beside a name the prefix has no effect, and which kinds check it again differs by release
