# Misses that `cargo xtask differ` accepts. docs/proving.md gives the format.
- pattern: 'parsing time .*(day|month|hour|second) out of range'
  reason: a time's pattern checks its form and not the calendar
- pattern: '.'
  nulls: true
  reason: a null in a map is a zero value to a create, but `kubectl apply` removes it
