split: dev
difficulty: medium
family: configuration
mechanism: flag-burns-cpu
key: [[shop/ConfigMap/ads-flags]]
victims: [shop/Deployment/ads, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/frontend-flags, shop/Deployment/currency, shop/NetworkPolicy/ads-ingress]
alerts:
  expected: [HighLatency/ads, HighLatency/frontend, CPUThrottlingHigh/ads]
investigation:
  commands:
    - kubectl top pods --sort-by=cpu
    - kubectl logs deploy/ads --tail=5
    - kubectl get configmap ads-flags -o yaml
    - kubectl get configmap frontend-flags -o yaml
    - kubectl describe networkpolicy ads-ingress
  causes:
    - entity: shop/ConfigMap/ads-flags
      reasoning: >-
        Ads went from milliseconds to its whole ranking budget, at its CPU limit, as soon as it read
        slate_ranking=joint. The frontend waits for ads on its home and product pages.
      quotes: ['slate_ranking: joint']
  ruled_out:
    - entity: shop/ConfigMap/frontend-flags
      reasoning: Retries follow only a failed call, and ads answers every call.
      quotes: ['upstream_retries: "2"']
    - entity: shop/NetworkPolicy/ads-ingress
      reasoning: It admits the web tier, and the frontend's requests reach ads.
      quotes: ['PodSelector: tier=web']
steps:
  alone: true
  faults:
    - {flags: ads, set: {slate_ranking: joint}}
  decoys:
    - {flags: frontend, set: {upstream_retries: '2'}}
    - {container: shop/Deployment/currency, set: {resources: {limits: {cpu: 400m}}}}
    - create: shop/NetworkPolicy/ads-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: ads}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
