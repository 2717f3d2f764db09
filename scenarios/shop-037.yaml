split: test
difficulty: medium
family: data
mechanism: migration-renames-a-column
key: [[shop/Job/schema-0043]]
victims: [shop/Deployment/inventory, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/schema-0042, shop/ConfigMap/inventory-flags, shop/Deployment/checkout]
alerts:
  expected: [HighErrorRate/inventory, HighErrorRate/checkout]
  possible: ['*/checkout']
investigation:
  commands:
    - kubectl logs deploy/inventory | grep ERROR | tail -n 3
    - kubectl get jobs
    - kubectl describe job schema-0043
    - kubectl describe job schema-0042
  causes:
    - entity: shop/Job/schema-0043
      reasoning: It renamed a column that the running inventory still uses.
      quotes: [RENAME COLUMN units TO on_hand, column "units" does not exist]
  ruled_out:
    - entity: shop/Job/schema-0042
      reasoning: It added a column, which no query minds.
      quotes: [ADD COLUMN IF NOT EXISTS reserved]
steps:
  faults:
    - run: shop/Job/schema-0043
      uses: [postgres]
      command: [psql, --command, ALTER TABLE stock RENAME COLUMN units TO on_hand]
      undo_sql: ALTER TABLE stock RENAME COLUMN on_hand TO units
  decoys:
    - run: shop/Job/schema-0042
      uses: [postgres]
      command: [psql, --command, ALTER TABLE stock ADD COLUMN IF NOT EXISTS reserved int]
    - {flags: inventory, set: {restock_at: '0'}}
    - {container: shop/Deployment/checkout, set: {image: 'registry.shop.internal/checkout:2.5.0'}}
