# What a schema may miss although `kubeschema rules` does not say so. `check` catches all of it.
- pattern: '.'
  nulls: true
  reason: a null in a map is a zero value to a create, but `kubectl apply` removes it
- pattern: 'parsing time .*(day|month|hour|second) out of range'
  schemaOnly: true
  reason: a time's pattern checks its form and not the calendar
- pattern: 'spec\.template\.spec\.volumes\['
  kinds: [StatefulSet]
  schemaOnly: true
  reason: a claim template replaces the volume of its name before the check, so volumes are unchecked when two such names start alike
