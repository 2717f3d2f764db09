split: test
difficulty: medium
family: configuration
mechanism: wrong-proxy-upstream
key: [[shop/ConfigMap/gateway-config]]
victims: []
decoys:
  - shop/Deployment/gateway
  - shop/Deployment/frontend
  - shop/NetworkPolicy/frontend-ingress
  - shop/Service/frontend
alerts:
  expected: [HighErrorRate/gateway]
  possible: ['*/gateway']
investigation:
  commands:
    - kubectl logs deploy/gateway --tail=5
    - kubectl get configmap gateway-config -o yaml
    - kubectl describe networkpolicy frontend-ingress
  causes:
    - entity: shop/ConfigMap/gateway-config
      reasoning: >-
        The configuration sends every request to another team's dashboards. nginx reads it only as it starts, so
        nothing happened until the gateway was rolled out.
      quotes: ['proxy_pass http://dashboards.analytics:8080']
  ruled_out:
    - entity: shop/NetworkPolicy/frontend-ingress
      reasoning: It admits the gateway, which no longer calls the frontend at all.
      quotes: ['PodSelector: app=gateway']
steps:
  history:
    - {patch: analytics/Service/dashboards, set: {metadata: {labels: {team: insight}}}}
  faults:
    - {edit: shop/ConfigMap/gateway-config, old: 'http://frontend:8080', new: 'http://dashboards.analytics:8080'}
  trigger:
    - {container: shop/Deployment/gateway, set: {image: 'registry.shop.internal/gateway:2.4.1'}}
  decoys:
    - {container: shop/Deployment/frontend, set: {image: 'registry.shop.internal/frontend:2.5.0'}}
    - create: shop/NetworkPolicy/frontend-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: frontend}}
          ingress: [{from: [{podSelector: {matchLabels: {app: gateway}}}], ports: [{port: 8080}]}]
    - {patch: shop/Service/frontend, set: {spec: {sessionAffinity: ClientIP}}}
