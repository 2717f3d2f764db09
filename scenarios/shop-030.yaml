split: dev
difficulty: easy
family: scheduling
mechanism: stopped-kubelet
key: [[cluster/Node/worker-2]]
victims:
  - partners/Deployment/acquirer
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
decoys: [cluster/Node/worker-3, partners/Deployment/supplier, shop/Experiment/drill-38]
alerts:
  expected: [NodeNotReady/worker-2, DeploymentUnavailable/supplier, HighErrorRate/gateway]
  possible: ['*/supplier', '*/dashboards']
investigation:
  commands:
    - kubectl get nodes
    - kubectl get pods -A -o wide
    - kubectl describe node worker-2
    - kubectl describe node worker-3
  causes:
    - entity: cluster/Node/worker-2
      reasoning: Its kubelet stopped reporting, so its pods were taken out of their Services.
      quotes: [Kubelet stopped posting node status]
  ruled_out:
    - entity: cluster/Node/worker-3
      reasoning: It is ready, and its taint is only a preference.
      quotes: ['patching=queued:PreferNoSchedule']
steps:
  faults:
    - {stop_kubelet: cluster/Node/worker-2}
  decoys:
    - patch: cluster/Node/worker-3
      set: {spec: {taints: [{key: patching, value: queued, effect: PreferNoSchedule}]}}
    - {patch: partners/Deployment/supplier, set: {metadata: {labels: {contract: standard}}}}
    - create: shop/Experiment/drill-38
      set: {spec: {action: packet-loss, selector: {app: catalog}, percent: 40, peers: {app: nats}}}
