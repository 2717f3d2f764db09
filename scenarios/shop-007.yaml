split: test
difficulty: hard
family: data
mechanism: secret-rotated-on-one-side
key: [[shop/Secret/payment-db]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/postgres]
decoys: [shop/Deployment/payment, shop/ConfigMap/payment-flags, shop/Secret/checkout-db]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout, HighErrorRate/frontend]
steps:
  faults:
    - {patch: shop/Secret/payment-db, set: {stringData: {password: 91c4e07ab2d85f36c0a7e1b4}}}
  trigger:
    - {restart: shop/Deployment/payment}
  decoys:
    - {flags: payment, set: {review_above_cents: "5000"}}
    - {patch: shop/Secret/checkout-db, set: {metadata: {labels: {team: orders}}}}
