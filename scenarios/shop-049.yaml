split: test
difficulty: medium
family: load
mechanism: batch-job-fills-the-cache
key: [[shop/Job/page-warmer]]
victims:
  - shop/Deployment/redis
  - shop/Deployment/cart
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Job/preview-warmer, shop/ConfigMap/cart-flags, shop/ConfigMap/redis-config]
alerts:
  expected: [HighErrorRate/cart, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/cart | grep ERROR | tail -n 3
    - kubectl get jobs
    - kubectl logs job/page-warmer --prefix
    - kubectl logs job/preview-warmer --prefix
  causes:
    - entity: shop/Job/page-warmer
      reasoning: It keeps as many large pages as Redis will take, which leaves no room for a cart.
      quotes: [keeping 900 pages of 256 KB, command not allowed when used memory]
  ruled_out:
    - entity: shop/Job/preview-warmer
      reasoning: Its pages come to well under a megabyte.
      quotes: [keeping 40 pages of 8 KB]
steps:
  faults:
    - run: shop/Job/page-warmer
      uses: [redis]
      command: [python3, -m, shop, cache-loader]
      env: {PAGES: '900', PAGE_KB: '256'}
  decoys:
    - run: shop/Job/preview-warmer
      uses: [redis]
      command: [python3, -m, shop, cache-loader]
      env: {PAGES: '40', PAGE_KB: '8'}
    - {flags: cart, set: {ttl_seconds: '86400', max_items: '200'}}
    - {edit: shop/ConfigMap/redis-config, old: save "", new: "save \"\"\nappendonly no"}
