split: test
difficulty: hard
family: network
mechanism: ingress-policy-wrong-port + untrusted-issuer
key: [[shop/NetworkPolicy/recommendations-ingress], [shop/ConfigMap/partner-ca, partners/Secret/acquirer-tls]]
victims:
  - shop/Deployment/recommendations
  - partners/Deployment/acquirer
  - shop/Deployment/frontend
  - shop/Deployment/gateway
  - shop/Deployment/checkout
decoys: [shop/NetworkPolicy/currency-ingress, shop/Deployment/payment, shop/ConfigMap/recommendations-flags]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/frontend, HighLatency/frontend]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 8
    - kubectl logs deploy/payment | grep ERROR | tail -n 2
    - kubectl describe networkpolicy recommendations-ingress
    - kubectl get configmap partner-ca -o json | jq -c '.metadata.name, .metadata.annotations'
    - kubectl get secret acquirer-tls -n partners -o json | jq -c '.metadata.name, .metadata.annotations'
    - kubectl describe networkpolicy currency-ingress
    - kubectl describe deployment payment
  causes:
    - entity: shop/NetworkPolicy/recommendations-ingress
      reasoning: It admits the frontend on port 80 only, and the pods listen on 8080.
      quotes: ['To Port: 80/TCP', 'recommendations POST recommendations:8080/related: TimeoutError']
    - entity: shop/ConfigMap/partner-ca
      reasoning: >-
        It now holds only the next authority, while the acquirer's certificate is still signed by the old one.
      quotes: [Partners CA G2, unable to get local issuer certificate]
  ruled_out:
    - entity: shop/NetworkPolicy/currency-ingress
      reasoning: It admits the frontend on the port that currency uses.
      quotes: ['To Port: 8080/TCP']
    - entity: shop/Deployment/payment
      reasoning: Its new version is available, and trusts whatever the mounted file holds.
      quotes: ['registry.shop.internal/payment:2.4.1']
steps:
  faults:
    - create: shop/NetworkPolicy/recommendations-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: recommendations}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 80}]}]
    - {certificate: shop/ConfigMap/partner-ca, issuer: Partners CA G2, days_left: 89}
  decoys:
    - create: shop/NetworkPolicy/currency-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: currency}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
    - {flags: recommendations, set: {upstream_timeout_ms: '1000'}}
