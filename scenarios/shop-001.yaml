split: dev
difficulty: medium
family: configuration
mechanism: flag-burns-cpu
key: [[shop/ConfigMap/ads-flags]]
victims: [shop/Deployment/ads, shop/Deployment/frontend]
decoys: [shop/ConfigMap/frontend-flags, shop/Deployment/currency, shop/NetworkPolicy/ads-ingress]
alerts:
  expected: [HighLatency/ads, HighLatency/frontend, CPUThrottlingHigh/ads]
investigation:
  commands:
    - kubectl top pods --sort-by=cpu
    - kubectl logs deploy/ads | grep -B2 -A4 flag
    - kubectl get configmaps
    - kubectl get configmap ads-flags -o yaml
    - kubectl describe deployment ads
    - kubectl logs deploy/frontend | grep flag
    - kubectl describe networkpolicy ads-ingress
  causes:
    - entity: shop/ConfigMap/ads-flags
      reasoning: >-
        Ads went from milliseconds to its whole ranking budget, at its CPU limit, as soon as it read
        slate_ranking=joint. The frontend waits for ads on its home and product pages.
      quotes:
        - "slate_ranking: joint"
        - flag slate_ranking changed from greedy to joint
  ruled_out:
    - entity: shop/Deployment/ads
      reasoning: The same pod, on the same image, was fast until the flag changed.
      quotes: ["registry.shop.internal/ads:2.4.0"]
    - entity: shop/ConfigMap/frontend-flags
      reasoning: Retries follow only a failed call, and the frontend logs none.
      quotes: [flag upstream_retries changed from 0 to 2]
    - entity: shop/NetworkPolicy/ads-ingress
      reasoning: It admits the web tier, and the frontend's requests reach ads.
      quotes: ["PodSelector: tier=web"]
steps:
  alone: true
  faults:
    - {flags: ads, set: {slate_ranking: joint}}
  decoys:
    - {flags: frontend, set: {upstream_retries: "2"}}
    - {container: shop/Deployment/currency, set: {resources: {limits: {cpu: 400m}}}}
    - create:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {namespace: shop, name: ads-ingress}
        spec:
          podSelector: {matchLabels: {app: ads}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
