# The per-kind files beside this one are patched before they are installed.
git: https://github.com/elastic/cloud-on-k8s
tags: [v*, "*"]
paths: [config/crds/v1/all-crds.yaml]
groups:
  - agent.k8s.elastic.co
  - apm.k8s.elastic.co
  - autoops.k8s.elastic.co
  - autoscaling.k8s.elastic.co
  - beat.k8s.elastic.co
  - elasticsearch.k8s.elastic.co
  - enterprisesearch.k8s.elastic.co
  - kibana.k8s.elastic.co
  - logstash.k8s.elastic.co
  - maps.k8s.elastic.co
  - packageregistry.k8s.elastic.co
  - stackconfigpolicy.k8s.elastic.co
