split: test
difficulty: medium
family: resources
mechanism: limit-range-refuses-new-pods
key: [[partners/LimitRange/bounds]]
victims: [shop/Deployment/payment, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys:
  - partners/Deployment/acquirer
  - partners/ResourceQuota/workloads
  - cluster/Node/worker-3
  - shop/ConfigMap/payment-flags
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment]
  possible: ['*/acquirer']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get events -n partners | grep FailedCreate | tail -n 5
    - kubectl get limitrange bounds -n partners -o yaml
    - kubectl describe deployment acquirer -n partners
  causes:
    - entity: partners/LimitRange/bounds
      reasoning: >-
        It allows a container far less memory than any in the namespace needs. That did no harm until the acquirer's
        rollout needed a new pod.
      quotes: ['max: memory: 19Mi', maximum memory usage per Container is 19Mi]
  ruled_out:
    - entity: partners/Deployment/acquirer
      reasoning: Only its image changed, and no pod of it was ever made.
      quotes: ['registry.shop.internal/acquirer:2.4.1']
steps:
  faults:
    - {create: partners/LimitRange/bounds, set: {spec: {limits: [{type: Container, max: {memory: 19Mi}}]}}}
  trigger:
    - {container: partners/Deployment/acquirer, set: {image: 'registry.shop.internal/acquirer:2.4.1'}}
  decoys:
    - {create: partners/ResourceQuota/workloads, set: {spec: {hard: {pods: '4'}}}}
    - {patch: cluster/Node/worker-3, set: {metadata: {labels: {kernel: lts}}}}
    - {flags: payment, set: {upstream_retries: '1'}}
