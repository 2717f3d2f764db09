# The Python services. `calls` become <NAME>_URL variables, and `flags` the ConfigMap <name>-flags.
frontend:
  tier: web
  calls: [ads, cart, catalog, checkout, currency, recommendations, search]
  flags: {page_size: 12, upstream_timeout_ms: 4000}
ads:
  tier: browse
  cpu: 300m
  flags: {slate_size: 4, slate_ranking: greedy, ranking_budget_ms: 900}
catalog:
  tier: browse
  uses: [postgres, redis, supplier]
  flags: {cache_ttl_seconds: 20, refresh_seconds: 4}
recommendations:
  tier: browse
  calls: [catalog]
  memory: 256Mi
  flags: {max_results: 4, table_width: 9000, table_scope: shop}
search:
  tier: browse
  calls: [catalog]
  flags: {max_results: 5, min_similarity_percent: 50}
currency:
  tier: browse
  flags: {spread_bps: 25}
cart:
  tier: orders
  uses: [redis]
  flags: {ttl_seconds: 1800, max_items: 10}
checkout:
  tier: orders
  calls: [cart, catalog, inventory, loyalty, payment, shipping]
  uses: [postgres, nats]
  flags: {handling_cents: 0, loyalty_points: "false"}
inventory:
  tier: orders
  uses: [postgres, supplier]
  strategy: Recreate
  flags: {restock_at: 10, confirm_with_supplier: "false"}
payment:
  tier: orders
  uses: [postgres, acquirer]
  flags: {review_above_cents: 20000}
shipping:
  tier: orders
  uses: [kubernetes]
  flags: {free_above_cents: 7500, tariff_ttl_seconds: 5}
email:
  tier: orders
  uses: [nats, outbox]
  flags: {sender: orders@example.com, invoice_format: text}
