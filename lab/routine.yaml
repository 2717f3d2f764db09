# Everyday changes that harm nothing. Each scenario draws some, by its id. No two change the same object.
- {flags: frontend, set: {page_size: "16"}}
- {flags: ads, set: {slate_size: "3"}}
- {flags: catalog, set: {cache_ttl_seconds: "3"}}
- {flags: recommendations, set: {max_results: "6"}}
- {flags: search, set: {min_similarity_percent: "40"}}
- {flags: currency, set: {spread_bps: "40"}}
- {flags: cart, set: {ttl_seconds: "900"}}
- {flags: checkout, set: {handling_cents: "49"}}
- {flags: inventory, set: {restock_at: "25"}}
- {flags: payment, set: {review_above_cents: "12000"}}
- {flags: shipping, set: {free_above_cents: "9000"}}
- {flags: email, set: {log_level: debug}}
- {patch: shop/ConfigMap/shipping-tariffs, set: {data: {item_cents: "95"}}}
- {container: shop/Deployment/currency, set: {image: "registry.shop.internal/currency:2.4.1"}}
- {container: shop/Deployment/email, set: {resources: {limits: {memory: 128Mi}}}}
- {container: shop/Deployment/search, set: {livenessProbe: {periodSeconds: 10}}}
- {container: shop/Deployment/inventory, set: {env: [{name: PGAPPNAME, value: inventory}]}}
- {restart: shop/Deployment/shipping}
- {patch: shop/Deployment/catalog, set: {spec: {replicas: 2}}}
- {patch: shop/Service/frontend, set: {metadata: {labels: {team: storefront}}}}
- {patch: shop/Service/currency, set: {spec: {sessionAffinity: ClientIP}}}
- {patch: shop/Secret/partner-feed, set: {stringData: {token: 5be0c1d7a9f34e6280b7c4d1}}}
- {patch: cluster/Node/worker-2, set: {metadata: {labels: {pool: general}}}}
- patch: cluster/Node/worker-3
  set: {spec: {taints: [{key: maintenance, value: planned, effect: PreferNoSchedule}]}}
- {patch: analytics/ResourceQuota/compute, set: {spec: {hard: {pods: "10"}}}}
- create:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {namespace: shop, name: nats-ingress}
    spec:
      podSelector: {matchLabels: {app: nats}}
      ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 4222}]}]
- create:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {namespace: shop, name: email-ingress}
    spec: {podSelector: {matchLabels: {app: email}}, policyTypes: [Ingress]}
- create:
    apiVersion: chaos.shop.internal/v1
    kind: Experiment
    metadata: {namespace: analytics, name: drill-31}
    spec: {action: pod-kill, selector: {app: dashboards}}
- create:
    apiVersion: chaos.shop.internal/v1
    kind: Experiment
    metadata: {namespace: shop, name: drill-28}
    spec: {action: packet-loss, percent: 50, selector: {app: search}, peers: {app: redis}}
- create:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {namespace: shop, name: log-reader}
    rules: [{apiGroups: [""], resources: [pods, pods/log], verbs: [get, list]}]
- create:
    apiVersion: batch/v1
    kind: Job
    metadata: {namespace: shop, name: sales-summary}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: sales-summary
              image: registry.shop.internal/batch:2.4.0
              command: [psql, --command, "SELECT count(*), sum(cents) FROM orders"]
              env:
                - {name: PGHOST, value: postgres}
                - {name: PGDATABASE, value: shop}
                - {name: PGUSER, value: batch}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: batch-db, key: password}}}
