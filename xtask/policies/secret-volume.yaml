apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: secret-volume}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [pods, deployments, daemonsets, statefulsets, jobs, cronjobs, replicationcontrollers]}]
  variables:
    - name: template
      expression: "object.kind == 'Pod' ? object : object.kind == 'CronJob' ? object.spec.jobTemplate.spec.template : object.spec.template"
    - {name: containers, expression: "variables.template.spec.containers + variables.template.spec.?initContainers.orValue([])"}
  validations:
    - expression: >-
        has(variables.template.spec.volumes) && variables.template.spec.volumes.exists(v, has(v.secret))
