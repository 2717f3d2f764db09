split: test
difficulty: hard
family: data
mechanism: job-holds-row-locks
key: [[shop/Job/stock-count-north]]
victims: [shop/Deployment/inventory, shop/Deployment/postgres, shop/Deployment/checkout, shop/Deployment/frontend]
decoys: [shop/Job/stock-count-south, shop/ConfigMap/inventory-flags, shop/NetworkPolicy/postgres-ingress]
alerts:
  expected: [HighErrorRate/inventory, HighErrorRate/checkout, HighErrorRate/frontend, HighLatency/inventory]
  possible: [HighLatency/checkout, HighLatency/frontend]
investigation:
  commands:
    - kubectl logs deploy/inventory | grep ERROR | tail -n 3
    - kubectl logs deploy/postgres | grep -E 'batch@|lock' | head -n 20
    - kubectl get jobs
    - kubectl logs job/stock-count-north
    - kubectl logs job/stock-count-south
  causes:
    - entity: shop/Job/stock-count-north
      reasoning: >-
        Inventory's updates time out waiting for row locks. The process that PostgreSQL names as their holder
        is the backend that this Job reports, and its transaction is still open.
      quotes:
        - ", mode reconcile"
        - "Process holding the lock:"
        - canceling statement due to statement timeout
  ruled_out:
    - entity: shop/Job/stock-count-south
      reasoning: It reads the same table, but its backend is not the one that holds the locks.
      quotes: ["connected as backend ... mode audit"]
steps:
  faults:
    - create:
        apiVersion: batch/v1
        kind: Job
        metadata: {namespace: shop, name: stock-count-north}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - &count
                  name: stock-count
                  image: registry.shop.internal/batch:2.4.0
                  command: [python3, -m, shop, stock-recount]
                  env:
                    - {name: MODE, value: reconcile}
                    - &pace {name: SECONDS_PER_SHELF, value: "12"}
                    - &host {name: PGHOST, value: postgres}
                    - &database {name: PGDATABASE, value: shop}
                    - &user {name: PGUSER, value: batch}
                    - &login {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: batch-db, key: password}}}
  decoys:
    - {flags: inventory, set: {restock_at: "60"}}
    - create:
        apiVersion: batch/v1
        kind: Job
        metadata: {namespace: shop, name: stock-count-south}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - <<: *count
                  env: [{name: MODE, value: audit}, *pace, *host, *database, *user, *login]
    - create:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {namespace: shop, name: postgres-ingress}
        spec:
          podSelector: {matchLabels: {app: postgres}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 5432}]}]
