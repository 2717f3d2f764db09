split: test
difficulty: medium
family: network
mechanism: ingress-policy-omits-caller
key: [[shop/NetworkPolicy/payment-ingress]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend]
decoys: [shop/Deployment/payment, shop/NetworkPolicy/inventory-ingress, shop/ConfigMap/checkout-flags]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend, HighLatency/checkout, HighLatency/frontend]
steps:
  faults:
    - create:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {namespace: shop, name: payment-ingress}
        spec:
          podSelector: {matchLabels: {app: payment}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
  decoys:
    - {container: shop/Deployment/payment, set: {image: "registry.shop.internal/payment:2.4.1"}}
    - {flags: checkout, set: {upstream_timeout_ms: "1500"}}
    - create:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {namespace: shop, name: inventory-ingress}
        spec:
          podSelector: {matchLabels: {app: inventory}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 8080}]}]
