split: test
difficulty: medium
family: configuration
mechanism: flag-leaks-memory
key: [[shop/ConfigMap/recommendations-flags]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/recommendations, shop/Experiment/drill-33, shop/ConfigMap/frontend-flags]
alerts:
  expected: [HighErrorRate/frontend]
  possible: ['*/recommendations']
investigation:
  commands:
    - kubectl describe pods -l app=recommendations
    - grep -h co-view /var/log/recommendations/*
    - kubectl get configmap recommendations-flags -o yaml
    - kubectl describe deployment recommendations
    - kubectl get experiment drill-33 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: shop/ConfigMap/recommendations-flags
      reasoning: >-
        With table_scope=customer the service builds and keeps a whole table for each customer that it meets. No
        limit would hold that.
      quotes: ['table_scope: customer', 'Reason: OOMKilled', building the co-view table for customer]
  ruled_out:
    - entity: shop/Deployment/recommendations
      reasoning: Its limit came down a little, and still leaves room for the one shared table.
      quotes: ['memory: 240Mi']
    - entity: shop/Experiment/drill-33
      reasoning: It stresses currency, which is well.
      quotes: ['"selector":{"app":"currency"}']
steps:
  faults:
    - {flags: recommendations, set: {table_scope: customer}}
  decoys:
    - {container: shop/Deployment/recommendations, set: {resources: {limits: {memory: 240Mi}}}}
    - create: shop/Experiment/drill-33
      set: {spec: {action: memory-stress, selector: {app: currency}, workers: 1, megabytesEach: 20}}
    - {flags: frontend, set: {page_size: '30'}}
