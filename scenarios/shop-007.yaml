split: test
difficulty: hard
family: data
mechanism: secret-rotated-on-one-side
key: [[shop/Secret/payment-db]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/payment, shop/ConfigMap/payment-flags, shop/Secret/checkout-db, shop/Job/schema-0042]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get secret payment-db -o json --show-managed-fields | jq -c '.metadata | .name, (.managedFields[] | {manager, fieldsV1, time})'
    - kubectl describe deployment payment
  causes:
    - entity: shop/Secret/payment-db
      reasoning: >-
        The password was changed after PostgreSQL had created the user with the old one. Payment ran on with the old
        value in its environment until a restart made it read the new one.
      quotes: ['manager: secret-sync ... f:password', authentication failed for user "payment"]
  ruled_out:
    - entity: shop/Deployment/payment
      reasoning: Its rollout was a plain restart. Any new pod would read the same Secret.
      quotes: ['kubectl.kubernetes.io/restartedAt:']
steps:
  faults:
    - {patch: shop/Secret/payment-db, set: {stringData: {password: 91c4e07ab2d85f36c0a7e1b4}}}
  trigger:
    - {restart: shop/Deployment/payment}
  decoys:
    - {flags: payment, set: {review_above_cents: '5000'}}
    - {patch: shop/Secret/checkout-db, set: {metadata: {labels: {team: orders}}}}
    - run: shop/Job/schema-0042
      uses: [postgres]
      command: [psql, --command, CREATE INDEX IF NOT EXISTS charges_by_customer ON charges (customer)]
