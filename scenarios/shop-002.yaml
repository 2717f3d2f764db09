split: test
difficulty: medium
family: network
mechanism: ingress-policy-omits-caller
key: [[shop/NetworkPolicy/payment-ingress]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/payment, shop/ConfigMap/checkout-flags, shop/NetworkPolicy/inventory-ingress]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend, HighLatency/checkout]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get pods -l app=checkout --show-labels
    - kubectl describe networkpolicy payment-ingress
    - kubectl describe deployment payment
    - kubectl describe networkpolicy inventory-ingress
  causes:
    - entity: shop/NetworkPolicy/payment-ingress
      reasoning: >-
        Checkout's calls to payment time out while payment is ready and idle. The new policy admits only the web
        tier, and checkout is in the orders tier.
      quotes: ['PodSelector: tier=web', 'payment POST payment:8080/charge: TimeoutError: timed out']
  ruled_out:
    - entity: shop/Deployment/payment
      reasoning: Its new version rolled out and is available. Requests never reach it.
      quotes: [1 desired | 1 updated | 1 total | 1 available | 0 unavailable]
    - entity: shop/NetworkPolicy/inventory-ingress
      reasoning: It admits the orders tier, and checkout gets past inventory before it fails.
      quotes: ['PodSelector: tier=orders']
steps:
  faults:
    - create: shop/NetworkPolicy/payment-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: payment}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
  decoys:
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
    - {flags: checkout, set: {upstream_timeout_ms: '1500'}}
    - create: shop/NetworkPolicy/inventory-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: inventory}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 8080}]}]
