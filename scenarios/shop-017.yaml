split: test
difficulty: medium
family: rollouts
mechanism: canary-behind-a-shared-service
key: [[shop/Deployment/cart-next]]
victims: [shop/Deployment/frontend, shop/Deployment/checkout, shop/Deployment/gateway]
decoys: [shop/Deployment/search-next, shop/ConfigMap/cart-flags, shop/Deployment/cart]
alerts:
  expected: [HighErrorRate/cart, HighErrorRate/frontend]
  possible: ['*/cart']
investigation:
  commands:
    - grep -c ERROR /var/log/cart*/*
    - kubectl get pods -l app=cart --show-labels
    - kubectl logs deploy/cart-next | grep ERROR | tail -n 3
    - kubectl describe deployment search-next
  causes:
    - entity: shop/Deployment/cart-next
      reasoning: >-
        The cart Service also selects this Deployment's pod, whose version demands a session that no caller sends.
        Only its share of the requests fails.
      quotes: ['KeyError: ''session''']
  ruled_out:
    - entity: shop/Deployment/search-next
      reasoning: It shares the search Service in the same way, and answers without errors.
      quotes: ['registry.shop.internal/search:2.5.0']
steps:
  faults:
    - create: shop/Deployment/cart-next
      like: shop/Deployment/cart
      set:
        spec:
          selector: {matchLabels: {track: next}}
          template:
            metadata: {labels: {track: next}}
            spec: {containers: [{name: cart, image: 'registry.shop.internal/cart:2.5.0'}]}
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
