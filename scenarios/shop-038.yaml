split: dev
difficulty: easy
family: data
mechanism: read-only-database
key: [[shop/ConfigMap/postgres-config]]
victims:
  - shop/Deployment/inventory
  - shop/Deployment/payment
  - shop/Deployment/checkout
  - shop/Deployment/frontend
  - shop/Deployment/gateway
decoys: [shop/Job/schema-0042, shop/PersistentVolumeClaim/postgres-data, shop/ConfigMap/inventory-flags]
alerts:
  expected: [HighErrorRate/inventory, HighErrorRate/checkout]
investigation:
  commands:
    - kubectl logs deploy/inventory | grep ERROR | tail -n 3
    - kubectl logs deploy/postgres | grep parameter | tail -n 2
    - kubectl get configmap postgres-config -o yaml
    - kubectl describe job schema-0042
  causes:
    - entity: shop/ConfigMap/postgres-config
      reasoning: PostgreSQL reloaded it, and has refused every write since.
      quotes: [default_transaction_read_only = on, cannot execute UPDATE in a read-only transaction]
  ruled_out:
    - entity: shop/Job/schema-0042
      reasoning: It only read the database's size.
      quotes: [SELECT pg_database_size(current_database())]
steps:
  faults:
    - {edit: shop/ConfigMap/postgres-config, old: jit = off, new: "jit = off\ndefault_transaction_read_only = on"}
  decoys:
    - run: shop/Job/schema-0042
      uses: [postgres]
      command: [psql, --command, SELECT pg_database_size(current_database())]
    - {patch: shop/PersistentVolumeClaim/postgres-data, set: {metadata: {labels: {backup: nightly}}}}
    - {flags: inventory, set: {restock_at: '15'}}
