split: test
difficulty: hard
family: network
mechanism: node-local-traffic-policy
key: [[shop/Service/nats]]
victims:
  - shop/Deployment/nats
  - shop/Deployment/checkout
  - shop/Deployment/email
  - shop/Deployment/frontend
  - shop/Deployment/gateway
decoys: [shop/NetworkPolicy/nats-ingress, shop/Experiment/drill-39, shop/Service/redis]
alerts:
  expected: [HighErrorRate/checkout, HighLatency/checkout]
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get pods -l 'app in (checkout,nats)' -o wide
    - kubectl get service nats -o yaml
    - kubectl describe networkpolicy nats-ingress
  causes:
    - entity: shop/Service/nats
      reasoning: It now serves only callers on the node of its pod, and checkout runs on another.
      quotes: ['internalTrafficPolicy: Local', nats publish orders]
  ruled_out:
    - entity: shop/NetworkPolicy/nats-ingress
      reasoning: It admits the orders tier, in which checkout is.
      quotes: ['PodSelector: tier=orders']
steps:
  faults:
    - {patch: shop/Service/nats, set: {spec: {internalTrafficPolicy: Local}}}
  decoys:
    - create: shop/NetworkPolicy/nats-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: nats}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 4222}]}]
    - create: shop/Experiment/drill-39
      set: {spec: {action: packet-loss, selector: {app: checkout}, percent: 80, peers: {app: redis}}}
    - {patch: shop/Service/redis, set: {spec: {sessionAffinity: ClientIP}}}
