split: dev
difficulty: easy
family: rollouts
mechanism: wrong-address-in-env
key: [[shop/Deployment/checkout]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/shipping, shop/Service/shipping, shop/ConfigMap/checkout-flags]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get services -A
    - kubectl describe deployment checkout
    - kubectl describe deployment shipping
  causes:
    - entity: shop/Deployment/checkout
      reasoning: >-
        Its latest revision looks for shipping in a namespace called orders. There is none, so the name does not
        resolve and every order fails.
      quotes: ['shipping POST shipping.orders:8080/quote: gaierror', 'http://shipping.orders:8080']
  ruled_out:
    - entity: shop/Deployment/shipping
      reasoning: Its new version is available behind its Service in shop. Checkout no longer calls it.
      quotes: ['registry.shop.internal/shipping:2.4.1']
steps:
  faults:
    - {container: shop/Deployment/checkout, set: {env: [{name: SHIPPING_URL, value: 'http://shipping.orders:8080'}]}}
  decoys:
    - {container: shop/Deployment/shipping, set: {image: 'registry.shop.internal/shipping:2.4.1'}}
    - {patch: shop/Service/shipping, set: {metadata: {labels: {team: orders}}}}
    - {flags: checkout, set: {upstream_timeout_ms: '1500'}}
