split: test
difficulty: easy
family: scheduling
mechanism: taint-evicts-pods
key: [[cluster/Node/worker-3]]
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
decoys: [cluster/Node/worker-2, shop/Experiment/drill-37, partners/Deployment/acquirer]
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment]
  possible: ['*/acquirer']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl describe pods -n partners -l app=acquirer
    - kubectl get nodes --show-labels
    - kubectl describe node worker-3
    - kubectl describe experiment drill-37
  causes:
    - entity: cluster/Node/worker-3
      reasoning: Its new taint evicted its pods. The others found another node, but the acquirer may run only there.
      quotes: ['dedicated=batch:NoExecute', had untolerated taint]
  ruled_out:
    - entity: shop/Experiment/drill-37
      reasoning: It lives in shop, where no pod has that label.
      quotes: [Applied pod-kill to no pods]
steps:
  faults:
    - {patch: cluster/Node/worker-3, set: {spec: {taints: [{key: dedicated, value: batch, effect: NoExecute}]}}}
  decoys:
    - patch: cluster/Node/worker-2
      set: {spec: {taints: [{key: dedicated, value: egress, effect: PreferNoSchedule}]}}
    - {create: shop/Experiment/drill-37, set: {spec: {action: pod-kill, selector: {app: acquirer}}}}
    - {patch: partners/Deployment/acquirer, set: {metadata: {labels: {audit: annual}}}}
