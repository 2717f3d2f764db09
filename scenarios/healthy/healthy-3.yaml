status: no_incident
decoys:
  - shop/Deployment/search-next
  - shop/ConfigMap/cart-flags
  - shop/Deployment/cart
  - shop/LimitRange/defaults
  - shop/ConfigMap/inventory-flags
  - shop/Service/inventory
steps:
  decoys:
    - create: shop/Deployment/search-next
      like: shop/Deployment/search
      set:
        spec:
          selector: {matchLabels: {track: next}}
          template:
            metadata: {labels: {track: next}}
            spec: {containers: [{name: search, image: 'registry.shop.internal/search:2.5.0'}]}
    - {flags: cart, set: {ttl_seconds: '120'}}
    - {container: shop/Deployment/cart, set: {resources: {limits: {memory: 128Mi}}}}
    - {create: shop/LimitRange/defaults, set: {spec: {limits: [{type: Container, default: {memory: 128Mi}}]}}}
    - {flags: inventory, set: {restock_at: '40'}}
    - {patch: shop/Service/inventory, set: {metadata: {labels: {team: orders}}}}
