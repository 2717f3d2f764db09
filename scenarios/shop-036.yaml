split: dev
difficulty: medium
family: data
mechanism: connections-exhausted
key: [[shop/Deployment/sales-reports]]
victims:
  - shop/Deployment/postgres
  - shop/Deployment/checkout
  - shop/Deployment/inventory
  - shop/Deployment/payment
  - shop/Deployment/frontend
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Deployment/stock-reports, shop/ConfigMap/postgres-config, shop/Deployment/catalog]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend]
  possible: ['*/catalog']
investigation:
  commands:
    - grep -h 'connection slots' /var/log/{catalog,inventory,payment,checkout}/* | tail -n 3
    - kubectl logs deploy/sales-reports --tail=5 --prefix
    - kubectl logs deploy/stock-reports --tail=5 --prefix
  causes:
    - entity: shop/Deployment/sales-reports
      reasoning: It wants more connections than PostgreSQL allows in all, and takes each one that a service gives up.
      quotes: [of 64 workers are connected, remaining connection slots are reserved]
  ruled_out:
    - entity: shop/Deployment/stock-reports
      reasoning: It holds a handful of connections at most.
      quotes: [of 4 workers are connected]
steps:
  history:
    - {flags: catalog, set: {cache_ttl_seconds: '30'}}
  faults:
    - run: shop/Deployment/sales-reports
      uses: [postgres]
      command: [python3, -m, shop, query-runner]
      env: {WORKERS: '64'}
  decoys:
    - run: shop/Deployment/stock-reports
      uses: [postgres]
      command: [python3, -m, shop, query-runner]
      env: {WORKERS: '4'}
    - edit: shop/ConfigMap/postgres-config
      old: jit = off
      new: "jit = off\nidle_in_transaction_session_timeout = 10min"
    - {container: shop/Deployment/catalog, set: {image: 'registry.shop.internal/catalog:2.4.1'}}
