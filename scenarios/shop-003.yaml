split: test
difficulty: hard
family: data
mechanism: job-holds-row-locks
key: [[shop/Job/stock-count-north]]
victims: [shop/Deployment/inventory, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/inventory-flags, shop/Job/stock-count-south, shop/NetworkPolicy/postgres-ingress]
alerts:
  expected: [HighErrorRate/inventory, HighErrorRate/checkout, HighLatency/inventory]
investigation:
  commands:
    - kubectl logs deploy/inventory | grep ERROR | tail -n 3
    - kubectl logs deploy/postgres | grep lock | head -n 10
    - kubectl get jobs
    - kubectl logs job/stock-count-north --prefix
    - kubectl logs job/stock-count-south --prefix
  causes:
    - entity: shop/Job/stock-count-north
      reasoning: >-
        Inventory's updates time out waiting for row locks. The process that PostgreSQL names as their holder is the
        backend that this Job reports, and its transaction is still open.
      quotes: [', mode reconcile', 'Process holding the lock:', canceling statement due to statement timeout]
  ruled_out:
    - entity: shop/Job/stock-count-south
      reasoning: It reads the same table, but its backend is not the one that holds the locks.
      quotes: [connected as backend ... mode audit]
steps:
  faults:
    - run: shop/Job/stock-count-north
      uses: [postgres]
      command: [python3, -m, shop, stock-recount]
      env: {MODE: reconcile, SECONDS_PER_SHELF: '12'}
  decoys:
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
