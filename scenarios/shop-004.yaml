split: dev
difficulty: easy
family: rollouts
mechanism: wrong-address-in-env
key: [[shop/Deployment/checkout]]
victims: [shop/Deployment/frontend]
decoys: [shop/Deployment/shipping, shop/Service/shipping, shop/ConfigMap/checkout-flags]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend]
steps:
  faults:
    - container: shop/Deployment/checkout
      set: {env: [{name: SHIPPING_URL, value: "http://shipping.orders:8080"}]}
  decoys:
    - {container: shop/Deployment/shipping, set: {image: "registry.shop.internal/shipping:2.4.1"}}
    - {patch: shop/Service/shipping, set: {metadata: {labels: {team: orders}}}}
    - {flags: checkout, set: {upstream_timeout_ms: "1500"}}
