status: no_incident
decoys:
  - shop/ConfigMap/frontend-flags
  - shop/Deployment/currency
  - shop/NetworkPolicy/ads-ingress
  - shop/ConfigMap/inventory-flags
  - shop/Job/stock-count-south
  - shop/NetworkPolicy/postgres-ingress
steps:
  decoys:
    - {flags: frontend, set: {upstream_retries: '2'}}
    - {container: shop/Deployment/currency, set: {resources: {limits: {cpu: 400m}}}}
    - create: shop/NetworkPolicy/ads-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: ads}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
    - {flags: inventory, set: {restock_at: '60'}}
    - run: shop/Job/stock-count-south
      uses: [postgres]
      command: [python3, -m, shop, stock-recount]
      env: {MODE: audit, SECONDS_PER_SHELF: '12'}
    - create: shop/NetworkPolicy/postgres-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: postgres}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 5432}]}]
