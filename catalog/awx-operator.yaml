git: https://github.com/ansible/awx-operator
tags: "*"
paths: [config/crd/bases]
groups: [awx.ansible.com]
unproven: checked only against a copy that ends at 2.19.1
