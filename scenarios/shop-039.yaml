split: test
difficulty: hard
family: data
mechanism: cache-memory-cap
key: [[shop/ConfigMap/redis-config]]
victims:
  - shop/Deployment/cart
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Deployment/redis, shop/Job/preview-warmer, shop/ConfigMap/cart-flags, shop/ConfigMap/catalog-flags]
alerts:
  expected: [HighErrorRate/cart, HighLatency/catalog]
  possible: ['*/redis']
investigation:
  commands:
    - kubectl logs deploy/cart | grep ERROR | tail -n 3
    - kubectl logs deploy/redis --tail=12
    - kubectl get configmap redis-config -o yaml
    - kubectl logs job/preview-warmer --tail=5 --prefix
  causes:
    - entity: shop/ConfigMap/redis-config
      reasoning: >-
        It caps Redis at less than an empty server uses, so every write is refused. Redis reads it only as it
        starts, which a rollout made it do.
      quotes: [maxmemory 64kb, command not allowed when used memory]
  ruled_out:
    - entity: shop/Job/preview-warmer
      reasoning: It would keep a few small pages, and has stored none.
      quotes: [0 of 20 pages in place]
steps:
  faults:
    - {edit: shop/ConfigMap/redis-config, old: maxmemory 64mb, new: maxmemory 64kb}
  trigger:
    - {container: shop/Deployment/redis, set: {resources: {limits: {memory: 160Mi}}}}
  decoys:
    - run: shop/Job/preview-warmer
      uses: [redis]
      command: [python3, -m, shop, cache-loader]
      env: {PAGES: '20', PAGE_KB: '16'}
    - {flags: cart, set: {ttl_seconds: '86400'}}
    - {flags: catalog, set: {cache_ttl_seconds: '30'}}
