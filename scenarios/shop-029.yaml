split: test
difficulty: hard
family: scheduling
mechanism: preemption
key: [[shop/Job/ledger-archive, cluster/PriorityClass/deadline-bound]]
victims:
  - shop/Deployment/ads
  - shop/Deployment/cart
  - shop/Deployment/catalog
  - shop/Deployment/checkout
  - shop/Deployment/currency
  - shop/Deployment/email
  - shop/Deployment/inventory
  - shop/Deployment/payment
  - shop/Deployment/recommendations
  - shop/Deployment/search
  - shop/Deployment/shipping
  - shop/Deployment/frontend
  - shop/Deployment/gateway
decoys: [shop/Job/image-archive, cluster/Node/worker-3, partners/Deployment/acquirer]
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment]
  possible: ['*/acquirer']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get events -n partners | grep -E 'Preempted|FailedScheduling'
    - kubectl get pods -l tier=batch -o wide
    - kubectl get job ledger-archive -o yaml
    - kubectl get job image-archive -o yaml
  causes:
    - entity: shop/Job/ledger-archive
      reasoning: >-
        Its pod outranks every service and asks for nearly all the CPU of the one node on which the acquirer may
        run. The acquirer was preempted, and no longer fits.
      quotes: ['priorityClassName: deadline-bound', Preempted by pod, Insufficient cpu]
  ruled_out:
    - entity: shop/Job/image-archive
      reasoning: It asks for as much, but at a low priority, so it only waits.
      quotes: ['priorityClassName: batch-low']
steps:
  faults:
    - run: shop/Job/ledger-archive
      command: [bash, -c, trap exit TERM; while true; do echo "archived $((++n)) batches"; sleep 5; done]
      pod:
        priorityClassName: deadline-bound
        nodeSelector: {compliance: pci}
        containers: [{name: ledger-archive, resources: {requests: {cpu: 1990m}, limits: {cpu: 1990m}}}]
  decoys:
    - run: shop/Job/image-archive
      command: [bash, -c, trap exit TERM; while true; do echo "archived $((++n)) batches"; sleep 5; done]
      pod:
        priorityClassName: batch-low
        nodeSelector: {egress: static}
        containers: [{name: image-archive, resources: {requests: {cpu: 1990m}, limits: {cpu: 1990m}}}]
    - {patch: cluster/Node/worker-3, set: {metadata: {labels: {kernel: lts}}}}
    - {patch: partners/Deployment/acquirer, set: {metadata: {labels: {audit: annual}}}}
