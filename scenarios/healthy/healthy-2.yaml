status: no_incident
decoys:
  - shop/ConfigMap/cart-flags
  - shop/Experiment/drill-30
  - shop/NetworkPolicy/redis-ingress
  - shop/Job/schema-0042
  - shop/Deployment/checkout
  - shop/ConfigMap/postgres-config
steps:
  decoys:
    - {flags: cart, set: {max_items: '50'}}
    - create: shop/Experiment/drill-30
      set: {spec: {action: packet-loss, selector: {app: cart}, percent: 90, peers: {tier: browse}}}
    - create: shop/NetworkPolicy/redis-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: redis}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 6379}]}]
    - run: shop/Job/schema-0042
      uses: [postgres]
      command: [psql, --command, CREATE INDEX IF NOT EXISTS charges_by_customer ON charges (customer)]
    - {container: shop/Deployment/checkout, set: {image: 'registry.shop.internal/checkout:2.5.0'}}
    - {edit: shop/ConfigMap/postgres-config, old: jit = off, new: "jit = off\nwork_mem = 2MB"}
