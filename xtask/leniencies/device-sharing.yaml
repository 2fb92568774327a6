- pattern: 'sharedCounters\[\]\.name: Duplicate value|consumesCounters\[\]\.counterSet: Duplicate value'
  kinds: [ResourceSlice]
  reason: two items share a name and differ elsewhere
- pattern: 'must reference a (counter|counterSet) defined in'
  kinds: [ResourceSlice]
  reason: looks a name up in the slice's shared counters
- pattern: 'total number of (shared )?counters'
  kinds: [ResourceSlice]
  reason: adds the sizes of maps
- pattern: 'bindingFailureConditions\[\]: Invalid value: .*must not overlap'
  kinds: [ResourceSlice]
  reason: compares two lists
- pattern: 'requestPolicy\.(validValues(\[\])?|validRange\.(min|max|step)): (Invalid|Duplicate) value'
  kinds: [ResourceSlice]
  reason: compares, adds or divides quantities
