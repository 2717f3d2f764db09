split: dev
difficulty: medium
family: resources
mechanism: quota-refuses-new-pods
key: [[shop/ResourceQuota/workloads]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/inventory, shop/LimitRange/defaults, shop/ConfigMap/inventory-flags, shop/Service/inventory]
alerts:
  expected: [DeploymentUnavailable/inventory, HighErrorRate/checkout]
  possible: ['*/inventory', QuotaAlmostFull/workloads]
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get events -n shop | grep FailedCreate | tail -n 5
    - kubectl describe resourcequota workloads
    - kubectl describe deployment inventory
  causes:
    - entity: shop/ResourceQuota/workloads
      reasoning: >-
        The quota is below what the namespace already uses. That did no harm until inventory's rollout removed its
        pod and could not make another.
      quotes: ['exceeded quota: workloads']
  ruled_out:
    - entity: shop/Deployment/inventory
      reasoning: Its new version asks for the same resources as the old one. No pod of either would be admitted.
      quotes: ['registry.shop.internal/inventory:2.4.1']
steps:
  faults:
    - {create: shop/ResourceQuota/workloads, set: {spec: {hard: {limits.memory: 2Gi}}}}
  trigger:
    - {container: shop/Deployment/inventory, set: {image: 'registry.shop.internal/inventory:2.4.1'}}
  decoys:
    - {create: shop/LimitRange/defaults, set: {spec: {limits: [{type: Container, default: {memory: 128Mi}}]}}}
    - {flags: inventory, set: {restock_at: '40'}}
    - {patch: shop/Service/inventory, set: {metadata: {labels: {team: orders}}}}
