# Everyday changes that harm nothing, whatever else is wrong. A scenario draws one an object at most, by its id.
- {flags: frontend, set: {page_size: "16"}}
- {flags: frontend, set: {upstream_timeout_ms: "3500"}}
- {flags: ads, set: {slate_size: "3"}}
- {flags: ads, set: {ranking_budget_ms: "1200"}}
- {flags: catalog, set: {cache_ttl_seconds: "16"}}
- {flags: catalog, set: {refresh_seconds: "3"}}
- {flags: recommendations, set: {max_results: "6"}}
- {flags: recommendations, set: {table_width: "8000"}}
- {flags: search, set: {min_similarity_percent: "40"}}
- {flags: search, set: {max_results: "20", upstream_timeout_ms: "1800"}}
- {flags: currency, set: {spread_bps: "40"}}
- {flags: currency, set: {log_level: debug}}
- {flags: cart, set: {ttl_seconds: "900"}}
- {flags: cart, set: {max_items: "25"}}
- {flags: checkout, set: {handling_cents: "49"}}
- {flags: checkout, set: {upstream_timeout_ms: "2500"}}
- {flags: inventory, set: {restock_at: "25"}}
- {flags: inventory, set: {upstream_retries: "3"}}
- {flags: payment, set: {review_above_cents: "12000"}}
- {flags: payment, set: {upstream_timeout_ms: "1700"}}
- {flags: shipping, set: {free_above_cents: "9000"}}
- {flags: shipping, set: {tariff_ttl_seconds: "3"}}
- {flags: email, set: {log_level: debug}}
- {flags: email, set: {sender: no-reply@example.com}}
- {patch: shop/ConfigMap/shipping-tariffs, set: {data: {item_cents: "95"}}}
- {edit: shop/ConfigMap/gateway-config, old: proxy_read_timeout 10s, new: proxy_read_timeout 8s}
- {edit: shop/ConfigMap/postgres-config, old: deadlock_timeout = 500ms, new: deadlock_timeout = 400ms}
- {edit: shop/ConfigMap/redis-config, old: protected-mode no, new: "protected-mode no\ntcp-keepalive 60"}
- {edit: kube-system/ConfigMap/coredns, old: "  errors\n", new: "  errors\n  loadbalance\n"}
- {certificate: partners/Secret/acquirer-tls, days_left: 88}
- {container: shop/Deployment/ads, set: {image: "registry.shop.internal/ads:2.5.0"}}
- {container: shop/Deployment/cart, set: {resources: {limits: {cpu: 350m}}}}
- {container: shop/Deployment/currency, set: {image: "registry.shop.internal/currency:2.4.1"}}
- {container: shop/Deployment/email, set: {resources: {limits: {memory: 128Mi}}}}
- {container: shop/Deployment/email, set: {image: "registry.shop.internal/email:2.5.0"}}
- {container: shop/Deployment/search, set: {livenessProbe: {periodSeconds: 10}}}
- {container: shop/Deployment/search, set: {env: [{name: CATALOG_URL, value: "http://catalog.shop.svc:8080"}]}}
- {container: shop/Deployment/checkout, set: {env: [{name: PGAPPNAME, value: checkout}]}}
- {container: shop/Deployment/shipping, set: {image: "registry.shop.internal/shipping:2.5.0"}}
- {restart: shop/Deployment/shipping}
- {patch: shop/Deployment/recommendations, set: {spec: {revisionHistoryLimit: 5}}}
- {patch: shop/Deployment/catalog, set: {spec: {progressDeadlineSeconds: 120}}}
- {patch: partners/Deployment/supplier, set: {metadata: {labels: {cost-centre: purchasing}}}}
- {patch: shop/Service/frontend, set: {metadata: {labels: {team: storefront}}}}
- {patch: shop/Service/currency, set: {spec: {sessionAffinity: ClientIP}}}
- {patch: shop/Service/inventory, set: {spec: {selector: {tier: orders}}}}
- {patch: shop/Service/ads, set: {spec: {ports: [{name: main, appProtocol: http}]}}}
- {patch: shop/Secret/partner-feed, set: {stringData: {token: 5be0c1d7a9f34e6280b7c4d1}}}
- {patch: shop/Secret/catalog-db, set: {metadata: {labels: {team: browse}}}}
- {patch: cluster/Namespace/monitoring, set: {metadata: {labels: {pod-security.kubernetes.io/audit: baseline}}}}
- {patch: cluster/Node/worker-1, set: {metadata: {labels: {disk: nvme}}}}
- {patch: cluster/Node/worker-2, set: {metadata: {labels: {rack: r12}}}}
- patch: cluster/Node/worker-3
  set: {spec: {taints: [{key: maintenance, value: planned, effect: PreferNoSchedule}]}}
- {patch: analytics/ResourceQuota/compute, set: {spec: {hard: {pods: "10"}}}}
- {create: shop/ResourceQuota/objects, set: {spec: {hard: {services: "40", secrets: "30"}}}}
- create: monitoring/LimitRange/ceilings
  set: {spec: {limits: [{type: Container, max: {memory: 512Mi}}]}}
- create: shop/PodDisruptionBudget/checkout
  set: {spec: {minAvailable: 1, selector: {matchLabels: {app: checkout}}}}
- create: analytics/HorizontalPodAutoscaler/dashboards
  set: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: dashboards}, maxReplicas: 1}}
- create: shop/NetworkPolicy/email-ingress
  set: {spec: {podSelector: {matchLabels: {app: email}}, policyTypes: [Ingress]}}
- create: shop/NetworkPolicy/shipping-ingress
  set:
    spec:
      podSelector: {matchLabels: {app: shipping}}
      ingress: [{from: [{podSelector: {matchLabels: {app: checkout}}}], ports: [{port: 8080}]}]
- create: analytics/NetworkPolicy/isolate
  set: {spec: {podSelector: {matchLabels: {app: dashboards}}, policyTypes: [Ingress, Egress]}}
- {create: analytics/Experiment/drill-31, set: {spec: {action: pod-kill, selector: {app: dashboards}}}}
- create: shop/Experiment/drill-28
  set: {spec: {action: packet-loss, percent: 50, selector: {app: search}, peers: {app: redis}}}
- create: shop/Experiment/drill-26
  set: {spec: {action: dns-loss, percent: 80, selector: {app: redis}}}
- create: shop/Role/log-reader
  set: {rules: [{apiGroups: [""], resources: [pods, pods/log], verbs: [get, list]}]}
- {create: shop/ServiceAccount/release-bot}
- {run: shop/Job/sales-summary, uses: [postgres], command: [psql, --command, "SELECT count(*), sum(cents) FROM orders"]}
- run: shop/Job/schema-0041
  uses: [postgres]
  command: [psql, --command, "CREATE INDEX IF NOT EXISTS products_by_category ON products (category)"]
