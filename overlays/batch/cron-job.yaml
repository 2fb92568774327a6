# Upstream: pkg/apis/batch/validation/validation.go: ValidateCronJobCreate, validateCronJobSpec
version: 1
topic: cron-job
type: batch.v1.CronJobSpec
sample:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec:
    schedule: 0 3 * * *
    jobTemplate:
      spec:
        template: {spec: {restartPolicy: Never, containers: [{name: report, image: report}]}}
fields:
  schedule:
    - {required: true, format: cron-shape}
    - {format: cron-minute, id: cron-job/schedule-minute}
    - {format: cron-hour, id: cron-job/schedule-hour}
    - {format: cron-day, id: cron-job/schedule-day}
    - {format: cron-month, id: cron-job/schedule-month}
    - {format: cron-weekday, id: cron-job/schedule-weekday}
    - {format: cron-rising-ranges, id: cron-job/schedule-ranges-rise}
    - notPattern: TZ
      id: cron-job/schedule-no-zone
      message: without TZ or CRON_TZ, for which there is timeZone
      onUpdate: ratchet
      since: "1.29"
      accept: [0 3 * * *]
      reject: [TZ=UTC 0 3 * * *, CRON_TZ=UTC 0 3 * * *]
  timeZone:
    - {dropped: true, gateOff: CronJobTimeZone}
    - {minLength: 1, gateOn: CronJobTimeZone, accept: [UTC]}
    - {format: time-zone, id: cron-job/time-zone-format, since: "1.29"}
    # Later releases bring zones that this list cannot know.
    - {format: known-time-zone, id: cron-job/time-zone-known, since: "1.29", until: "1.34", unknownElsewhere: true}
  concurrencyPolicy:
    default: Allow
    enum: {Allow: let runs overlap, Forbid: skip a run while the last one is going, Replace: stop the last run first}
  startingDeadlineSeconds: {minimum: 0}
  successfulJobsHistoryLimit: {default: 3, minimum: 0}
  failedJobsHistoryLimit: {default: 1, minimum: 0}
rules:
  # This release opens the name as a path, however it is spelt.
  - id: cron-job/time-zone-exists
    rule: >-
      !has(self.timeZone) || self.timeZone.matches('//|(^|/)[.]/')
      || self.timeZone.is('time-zone') && self.timeZone.is('known-time-zone')
    field: timeZone
    message: a time zone that the IANA database lists, such as Europe/Paris
    inexpressible: an unknown name passes if it has // or a . segment
    until: "1.25"
    gateOn: CronJobTimeZone
    accept: [{timeZone: Europe/Paris}, {timeZone: Europe//Paris}]
    reject: [{timeZone: Europe/Lyon}, {timeZone: Local}]
  - id: cron-job/one-time-zone
    rule: "!has(self.timeZone) || !self.schedule.contains('TZ')"
    field: timeZone
    message: unset when the schedule has TZ or CRON_TZ
    until: "1.25"
    gateOn: CronJobTimeZone
    accept: [{schedule: TZ=UTC 0 3 * * *}]
    reject: [{schedule: TZ=UTC 0 3 * * *, timeZone: UTC}]
---
type: batch.v1.CronJobSpec
path: jobTemplate.spec
fields:
  selector: {forbidden: true, message: "unset, since each Job gets a selector of its own", reject: [{}]}
rules:
  - id: cron-job/no-manual-selector
    rule: "!self.manualSelector"
    field: manualSelector
    message: false or unset, since each Job gets a selector of its own
    accept: [{manualSelector: false}]
    reject: [{manualSelector: true}]
  - id: cron-job/indexed-needs-completions
    rule: self.completionMode != 'Indexed' || has(self.completions)
    field: completions
    message: needed when completionMode is Indexed
    accept: [{completionMode: Indexed, completions: 0}]
    reject: [{completionMode: Indexed}]
---
# Each Job's name is this one and 11 more characters, and must fit in a label.
kind: batch/v1/CronJob
path: metadata
fields:
  name: {maxLength: 52, id: cron-job/name-length}
rules:
  - id: cron-job/generate-name-length
    rule: has(self.name) || size(self.generateName) <= 47
    field: generateName
    message: at most 47 characters
    with: {name: null}
    accept: [{generateName: a-prefix-of-forty-seven-characters-is-the-most-}]
    reject: [{generateName: a-prefix-of-forty-eight-characters-is-too-long-a}]
