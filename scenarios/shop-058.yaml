split: test
difficulty: hard
family: access
mechanism: stale-host-alias + revoked-privilege
key: [[shop/Deployment/search], [shop/Job/access-review-08]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/access-review-07, shop/NetworkPolicy/catalog-ingress, shop/Secret/checkout-db]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/search]
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 2
    - kubectl logs deploy/search | grep ERROR | tail -n 2
    - kubectl get service catalog
    - kubectl get deployment search -o json | jq -c '.metadata.name, .spec.template.spec.hostAliases'
    - kubectl describe job access-review-08
    - kubectl describe job access-review-07
    - kubectl describe networkpolicy catalog-ingress
  causes:
    - entity: shop/Deployment/search
      reasoning: Its new revision pins catalog's name to an address that is not the Service's.
      quotes: ['"hostnames":["catalog"],"ip":"10.96.201.17"', 'catalog POST catalog:8080/products']
    - entity: shop/Job/access-review-08
      reasoning: It took away checkout's right to insert orders.
      quotes: ['REVOKE INSERT, UPDATE ON orders', permission denied for table orders]
  ruled_out:
    - entity: shop/Job/access-review-07
      reasoning: It took away rights that no service uses.
      quotes: ['REVOKE DELETE, TRUNCATE ON orders']
    - entity: shop/NetworkPolicy/catalog-ingress
      reasoning: It admits every pod of the namespace, and catalog's other callers get through.
      quotes: ['To Port: 8080/TCP']
steps:
  faults:
    - {pod: shop/Deployment/search, set: {hostAliases: [{ip: 10.96.201.17, hostnames: [catalog]}]}}
    - run: shop/Job/access-review-08
      uses: [postgres]
      command: [psql, --command, 'REVOKE INSERT, UPDATE ON orders FROM checkout, catalog']
      undo_sql: GRANT INSERT, UPDATE ON orders TO checkout, catalog
  decoys:
    - run: shop/Job/access-review-07
      uses: [postgres]
      command: [psql, --command, 'REVOKE DELETE, TRUNCATE ON orders, charges FROM checkout, payment']
    - create: shop/NetworkPolicy/catalog-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: catalog}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 8080}]}]
    - {patch: shop/Secret/checkout-db, set: {metadata: {labels: {team: orders}}}}
