split: test
difficulty: hard
family: scheduling
mechanism: node-label-changed
key: [[cluster/Node/worker-3]]
victims: [shop/Deployment/payment, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys:
  - partners/Deployment/acquirer
  - cluster/Node/worker-2
  - partners/Secret/acquirer-tls
  - partners/ResourceQuota/workloads
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment]
  possible: ['*/acquirer']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl describe pods -n partners -l app=acquirer
    - kubectl get nodes --show-labels
    - kubectl describe node worker-3
    - kubectl describe deployment acquirer -n partners
  causes:
    - entity: cluster/Node/worker-3
      reasoning: >-
        The acquirer has always asked for compliance=pci and ran on this node, whose label is now misspelt. The
        restart needed a node, and none fits.
      quotes: [compliance=pic, didn't match Pod's node affinity/selector]
  ruled_out:
    - entity: partners/Deployment/acquirer
      reasoning: Its rollout was a plain restart, with the selector that it always had.
      quotes: ['kubectl.kubernetes.io/restartedAt:']
steps:
  faults:
    - {patch: cluster/Node/worker-3, set: {metadata: {labels: {compliance: pic}}}}
  trigger:
    - {restart: partners/Deployment/acquirer}
  decoys:
    - {patch: cluster/Node/worker-2, set: {metadata: {labels: {compliance: none}}}}
    - {certificate: partners/Secret/acquirer-tls, days_left: 89}
    - {create: partners/ResourceQuota/workloads, set: {spec: {hard: {pods: '4'}}}}
