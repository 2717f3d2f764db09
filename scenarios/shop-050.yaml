split: dev
difficulty: medium
family: configuration
mechanism: setting-that-does-not-parse + scaled-to-zero
key: [[shop/ConfigMap/shipping-tariffs], [shop/Deployment/search]]
victims: [shop/Deployment/shipping, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/shipping-flags, shop/NetworkPolicy/search-ingress, shop/Deployment/ads]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 8
    - kubectl logs deploy/shipping | grep ERROR | tail -n 2
    - kubectl get configmap shipping-tariffs -o yaml
    - kubectl describe deployment search
    - kubectl get configmap shipping-flags -o yaml
    - kubectl describe networkpolicy search-ingress
  causes:
    - entity: shop/ConfigMap/shipping-tariffs
      reasoning: Its base price is no longer a whole number of cents, so no quote can be made.
      quotes: ['base_cents: "4.90"', invalid literal for int()]
    - entity: shop/Deployment/search
      reasoning: It was scaled to nothing, so every search is refused.
      quotes: [0 desired | 0 updated | 0 total, 'search POST search:8080/query: ConnectionRefusedError']
  ruled_out:
    - entity: shop/ConfigMap/shipping-flags
      reasoning: Its new threshold is a valid number.
      quotes: ['free_above_cents: "50000"']
    - entity: shop/NetworkPolicy/search-ingress
      reasoning: It admits the frontend. There is no pod for it to guard.
      quotes: ['PodSelector: tier=web']
steps:
  faults:
    - {patch: shop/ConfigMap/shipping-tariffs, set: {data: {base_cents: '4.90'}}}
    - {patch: shop/Deployment/search, set: {spec: {replicas: 0}}}
  decoys:
    - {flags: shipping, set: {free_above_cents: '50000'}}
    - create: shop/NetworkPolicy/search-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: search}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
    - {patch: shop/Deployment/ads, set: {spec: {replicas: 2}}}
