split: dev
difficulty: medium
family: configuration
mechanism: flag-burns-cpu
key: [[shop/ConfigMap/ads-flags]]
victims: [shop/Deployment/ads, shop/Deployment/frontend]
decoys: [shop/ConfigMap/frontend-flags, shop/Deployment/currency, shop/NetworkPolicy/ads-ingress]
alerts:
  expected: [HighLatency/ads, HighLatency/frontend, CPUThrottlingHigh/ads]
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
