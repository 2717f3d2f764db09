split: test
difficulty: medium
family: chaos
mechanism: packet-loss-to-a-store
key: [[shop/Experiment/drill-29]]
victims: [shop/Deployment/cart, shop/Deployment/redis, shop/Deployment/checkout, shop/Deployment/frontend]
decoys: [shop/Experiment/drill-30, shop/NetworkPolicy/redis-ingress, shop/ConfigMap/cart-flags]
alerts:
  expected: [HighErrorRate/cart, HighLatency/cart, HighErrorRate/frontend, HighLatency/frontend]
  possible: [HighErrorRate/checkout, HighLatency/checkout]
investigation:
  commands:
    - kubectl logs deploy/cart | grep ERROR | tail -n 3
    - kubectl logs deploy/catalog --tail=5
    - kubectl get experiments
    - kubectl get experiment drill-29 -o json | jq -c .spec
    - kubectl get experiment drill-30 -o json | jq -c .spec
    - kubectl get pods -L tier
    - kubectl describe networkpolicy redis-ingress
  causes:
    - entity: shop/Experiment/drill-29
      reasoning: >-
        Cart's calls to Redis time out while catalog's succeed. This experiment drops 70% of what cart sends
        to the data tier, which Redis is in.
      quotes:
        - "percent: 70 ... app: cart"
        - "TimeoutError: Timeout"
  ruled_out:
    - entity: shop/Experiment/drill-30
      reasoning: It drops what cart sends to the browse tier, which cart never talks to.
      quotes: ['"peers":{"tier":"browse"},"percent":90,"selector":{"app":"cart"}']
    - entity: shop/NetworkPolicy/redis-ingress
      reasoning: It admits cart.
      quotes: ["PodSelector: app in (cart,catalog)"]
steps:
  faults:
    - create:
        apiVersion: chaos.shop.internal/v1
        kind: Experiment
        metadata: {namespace: shop, name: drill-29}
        spec: {action: packet-loss, percent: 70, selector: {app: cart}, peers: {tier: data}}
  decoys:
    - {flags: cart, set: {max_items: "50"}}
    - create:
        apiVersion: chaos.shop.internal/v1
        kind: Experiment
        metadata: {namespace: shop, name: drill-30}
        spec: {action: packet-loss, percent: 90, selector: {app: cart}, peers: {tier: browse}}
    - create:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {namespace: shop, name: redis-ingress}
        spec:
          podSelector: {matchLabels: {app: redis}}
          ingress:
            - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [cart, catalog]}]}}]
              ports: [{port: 6379}]
