split: test
difficulty: medium
family: chaos
mechanism: packet-loss-to-a-store
key: [[shop/Experiment/drill-29]]
victims: [shop/Deployment/cart, shop/Deployment/frontend, shop/Deployment/checkout, shop/Deployment/gateway]
decoys: [shop/ConfigMap/cart-flags, shop/Experiment/drill-30, shop/NetworkPolicy/redis-ingress]
alerts:
  expected: [HighErrorRate/cart, HighLatency/cart, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/cart | grep ERROR | tail -n 3
    - kubectl get experiments
    - kubectl get pods -L tier
    - kubectl get experiment drill-29 -o json | jq -c '.metadata.name, .spec'
    - kubectl get experiment drill-30 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: shop/Experiment/drill-29
      reasoning: >-
        Cart's calls to Redis time out while catalog's succeed. This experiment drops most of what cart sends to the
        data tier, which Redis is in.
      quotes: ['percent: 70 ... app: cart', 'TimeoutError: Timeout']
  ruled_out:
    - entity: shop/Experiment/drill-30
      reasoning: It drops what cart sends to the browse tier, which cart never talks to.
      quotes: ['"peers":{"tier":"browse"},"percent":90']
steps:
  faults:
    - create: shop/Experiment/drill-29
      set: {spec: {action: packet-loss, selector: {app: cart}, percent: 70, peers: {tier: data}}}
  decoys:
    - {flags: cart, set: {max_items: '50'}}
    - create: shop/Experiment/drill-30
      set: {spec: {action: packet-loss, selector: {app: cart}, percent: 90, peers: {tier: browse}}}
    - create: shop/NetworkPolicy/redis-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: redis}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 6379}]}]
