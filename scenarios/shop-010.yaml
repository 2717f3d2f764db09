split: dev
difficulty: medium
family: configuration
mechanism: cache-switched-off
key: [[shop/ConfigMap/catalog-flags]]
victims:
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Deployment/catalog, shop/NetworkPolicy/redis-ingress, partners/Service/supplier]
alerts:
  expected: [HighLatency/catalog, HighLatency/frontend]
  possible: ['*/catalog']
investigation:
  commands:
    - kubectl logs deploy/catalog --tail=5
    - grep -c prices /var/log/supplier/*
    - kubectl logs deploy/supplier -n partners --tail=5
    - kubectl get configmap catalog-flags -o yaml
    - kubectl describe networkpolicy redis-ingress
  causes:
    - entity: shop/ConfigMap/catalog-flags
      reasoning: With no cache, every request for products waits for the supplier, which has always been slow.
      quotes: ['cache_ttl_seconds: "0"', POST /prices 200]
  ruled_out:
    - entity: shop/NetworkPolicy/redis-ingress
      reasoning: It admits every pod of the namespace, and cart uses Redis without trouble.
      quotes: ['To Port: 6379/TCP']
steps:
  faults:
    - {flags: catalog, set: {cache_ttl_seconds: '0'}}
  decoys:
    - {container: shop/Deployment/catalog, set: {image: 'registry.shop.internal/catalog:2.4.1'}}
    - create: shop/NetworkPolicy/redis-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: redis}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 6379}]}]
    - {patch: partners/Service/supplier, set: {metadata: {labels: {contract: standard}}}}
