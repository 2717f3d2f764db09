split: dev
difficulty: hard
family: load
mechanism: batch-client-fills-a-queue
key: [[shop/Deployment/price-watch]]
victims:
  - partners/Deployment/supplier
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Deployment/stock-watch, shop/ConfigMap/catalog-flags, shop/NetworkPolicy/catalog-ingress]
alerts:
  expected: [HighErrorRate/catalog, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/catalog | grep ERROR | tail -n 3
    - kubectl logs deploy/supplier -n partners --tail=10
    - kubectl logs deploy/price-watch --prefix
    - kubectl logs deploy/stock-watch --prefix
  causes:
    - entity: shop/Deployment/price-watch
      reasoning: >-
        Its workers keep the supplier's queue longer than catalog will wait. Catalog failed once its cache ran out.
      quotes: [sending to ... /quotes with 20 workers, POST /quotes]
  ruled_out:
    - entity: shop/Deployment/stock-watch
      reasoning: It sends one request at a time, with pauses.
      quotes: [/availability with 1 workers]
steps:
  faults:
    - run: shop/Deployment/price-watch
      replicas: 2
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'http://supplier.partners:8080/quotes', WORKERS: '20', PAUSE_SECONDS: '0'}
  decoys:
    - run: shop/Deployment/stock-watch
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'http://supplier.partners:8080/availability', WORKERS: '1', PAUSE_SECONDS: '3'}
    - {flags: catalog, set: {cache_ttl_seconds: '12'}}
    - create: shop/NetworkPolicy/catalog-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: catalog}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 8080}]}]
