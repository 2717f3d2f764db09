split: test
difficulty: hard
family: rollouts
mechanism: new-version-changes-its-reply
key: [[shop/Deployment/currency]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/catalog, shop/ConfigMap/currency-flags, shop/Deployment/recommendations]
alerts:
  expected: [HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - grep -c ERROR /var/log/currency/* /var/log/catalog/*
    - kubectl describe deployment currency
    - kubectl describe deployment catalog
  causes:
    - entity: shop/Deployment/currency
      reasoning: >-
        Only the pages that convert prices fail, right after currency answers them, since its new version began to
        serve. Its replies no longer hold the field that the frontend reads.
      quotes: ['registry.shop.internal/currency:2.5.0', 'KeyError: ''amounts''']
  ruled_out:
    - entity: shop/Deployment/catalog
      reasoning: It got a new version too, but searches and orders read it without trouble.
      quotes: ['registry.shop.internal/catalog:2.5.0']
steps:
  history:
    - {flags: frontend, set: {page_size: '14'}}
  faults:
    - {container: shop/Deployment/currency, set: {image: 'registry.shop.internal/currency:2.5.0'}}
  decoys:
    - {container: shop/Deployment/catalog, set: {image: 'registry.shop.internal/catalog:2.5.0'}}
    - {flags: currency, set: {spread_bps: '60'}}
    - {container: shop/Deployment/recommendations, set: {image: 'registry.shop.internal/recommendations:2.5.0'}}
