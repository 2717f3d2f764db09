status: no_incident
decoys:
  - shop/Job/preview-warmer
  - shop/ConfigMap/cart-flags
  - shop/ConfigMap/redis-config
  - shop/NetworkPolicy/currency-ingress
  - shop/Deployment/payment
  - shop/ConfigMap/recommendations-flags
steps:
  decoys:
    - run: shop/Job/preview-warmer
      uses: [redis]
      command: [python3, -m, shop, cache-loader]
      env: {PAGES: '40', PAGE_KB: '8'}
    - {flags: cart, set: {ttl_seconds: '86400', max_items: '200'}}
    - {edit: shop/ConfigMap/redis-config, old: save "", new: "save \"\"\nappendonly no"}
    - create: shop/NetworkPolicy/currency-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: currency}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
    - {flags: recommendations, set: {upstream_timeout_ms: '1000'}}
