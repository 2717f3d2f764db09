split: test
difficulty: medium
family: rollouts
mechanism: new-version-needs-a-migration
key: [[shop/Deployment/payment]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/schema-0042, shop/Deployment/checkout, shop/ConfigMap/postgres-config]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout]
  possible: ['*/checkout']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - 'kubectl logs deploy/postgres | grep statement: | tail -n 5'
    - kubectl describe deployment payment
    - kubectl describe job schema-0042
  causes:
    - entity: shop/Deployment/payment
      reasoning: Its new version writes to a column that the table has never had.
      quotes: [column "currency" of relation "charges" does not exist, 'registry.shop.internal/payment:2.5.0']
  ruled_out:
    - entity: shop/Job/schema-0042
      reasoning: It only added an index.
      quotes: [CREATE INDEX IF NOT EXISTS charges_by_customer]
steps:
  faults:
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.5.0'}}
  decoys:
    - run: shop/Job/schema-0042
      uses: [postgres]
      command: [psql, --command, CREATE INDEX IF NOT EXISTS charges_by_customer ON charges (customer)]
    - {container: shop/Deployment/checkout, set: {image: 'registry.shop.internal/checkout:2.5.0'}}
    - {edit: shop/ConfigMap/postgres-config, old: jit = off, new: "jit = off\nwork_mem = 2MB"}
