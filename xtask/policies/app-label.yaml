apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: app-label}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [pods, deployments, daemonsets, statefulsets, jobs, cronjobs, replicationcontrollers]}]
  variables:
    - name: template
      expression: "object.kind == 'Pod' ? object : object.kind == 'CronJob' ? object.spec.jobTemplate.spec.template : object.spec.template"
    - {name: containers, expression: "variables.template.spec.containers + variables.template.spec.?initContainers.orValue([])"}
  validations:
    - expression: >-
        'app' in object.metadata.labels && variables.template.metadata.labels.exists(k, k == 'app' || k == 'job-name')
