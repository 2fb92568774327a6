# What a schema may miss although `kubeschema rules` does not say so. `check` catches all of it.
- pattern: 'parsing time .*(day|month|hour|second) out of range'
  reason: a time's pattern checks its form and not the calendar
- pattern: 'spec\.template\.spec\.volumes\['
  kinds: [StatefulSet]
  reason: a claim template replaces the volume of its name before the check, so volumes are unchecked when two such names start alike
