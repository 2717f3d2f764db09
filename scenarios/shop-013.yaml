split: test
difficulty: medium
family: configuration
mechanism: flag-adds-a-slow-call
key: [[shop/ConfigMap/inventory-flags]]
victims: [shop/Deployment/inventory, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/stock-count-south, shop/ConfigMap/postgres-config, shop/Deployment/checkout]
alerts:
  expected: [HighLatency/inventory, HighLatency/checkout]
  possible: ['*/checkout']
investigation:
  commands:
    - kubectl logs deploy/inventory --tail=5
    - kubectl logs deploy/supplier -n partners --tail=8
    - kubectl get jobs
    - kubectl get configmap inventory-flags -o yaml
    - kubectl logs job/stock-count-south --prefix
  causes:
    - entity: shop/ConfigMap/inventory-flags
      reasoning: >-
        Each reservation now waits for the supplier's availability check, which takes nearly all of inventory's
        time.
      quotes: ['confirm_with_supplier: "true"', POST /availability 200]
  ruled_out:
    - entity: shop/Job/stock-count-south
      reasoning: It only reads the stock, and holds no lock.
      quotes: [connected as backend ... mode audit]
steps:
  faults:
    - {flags: inventory, set: {confirm_with_supplier: 'true'}}
  decoys:
    - run: shop/Job/stock-count-south
      uses: [postgres]
      command: [python3, -m, shop, stock-recount]
      env: {MODE: audit, SECONDS_PER_SHELF: '10'}
    - {edit: shop/ConfigMap/postgres-config, old: jit = off, new: "jit = off\nwork_mem = 1MB"}
    - {container: shop/Deployment/checkout, set: {resources: {limits: {cpu: 400m}}}}
