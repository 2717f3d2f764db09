split: dev
difficulty: medium
family: scheduling
mechanism: cordoned-node
key: [[cluster/Node/worker-2]]
victims:
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys:
  - partners/Deployment/supplier
  - cluster/Node/worker-3
  - shop/ConfigMap/catalog-flags
  - partners/PodDisruptionBudget/supplier
alerts:
  expected: [DeploymentUnavailable/supplier, HighErrorRate/catalog]
  possible: ['*/supplier']
investigation:
  commands:
    - kubectl logs deploy/catalog | grep ERROR | tail -n 3
    - kubectl describe pods -n partners -l app=supplier
    - kubectl get nodes --show-labels
    - kubectl describe node worker-2
    - kubectl describe node worker-3
  causes:
    - entity: cluster/Node/worker-2
      reasoning: >-
        It is the only node with the label that the supplier needs, and it was left cordoned. The supplier's rollout
        removed the pod that was still running there.
      quotes: ['Unschedulable: true', were unschedulable]
  ruled_out:
    - entity: cluster/Node/worker-3
      reasoning: Its taint is only a preference, and the supplier cannot run there anyway.
      quotes: ['patching=queued:PreferNoSchedule']
steps:
  faults:
    - {patch: cluster/Node/worker-2, set: {spec: {unschedulable: true}}}
  trigger:
    - {container: partners/Deployment/supplier, set: {image: 'registry.shop.internal/supplier:2.4.1'}}
  decoys:
    - patch: cluster/Node/worker-3
      set: {spec: {taints: [{key: patching, value: queued, effect: PreferNoSchedule}]}}
    - {flags: catalog, set: {cache_ttl_seconds: '12'}}
    - create: partners/PodDisruptionBudget/supplier
      set: {spec: {maxUnavailable: 1, selector: {matchLabels: {app: supplier}}}}
