split: test
difficulty: hard
family: chaos
mechanism: lost-dns-queries + malformed-messages
key: [[shop/Experiment/drill-48], [shop/Job/market-import]]
victims: [shop/Deployment/email, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/kiosk-import, shop/Experiment/drill-49, shop/Deployment/search]
alerts:
  expected: [HighErrorRate/email, HighErrorRate/frontend]
  possible: ['*/search']
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - kubectl logs deploy/email | grep ERROR | tail -n 2
    - kubectl get experiments,jobs
    - kubectl get experiment drill-48 -o json | jq -c '.metadata.name, .spec'
    - kubectl describe job market-import
    - kubectl describe job kiosk-import
    - kubectl get experiment drill-49 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: shop/Experiment/drill-48
      reasoning: >-
        It drops half of search's lookups, so search waits seconds for catalog's address, and the frontend gives up.
      quotes: ['"percent":50,"selector":{"app":"search"}', 'search POST search:8080/query: TimeoutError']
    - entity: shop/Job/market-import
      reasoning: Its orders have a buyer where email reads a customer.
      quotes: ['CUSTOMER_FIELD: buyer', 'KeyError: ''customer''']
  ruled_out:
    - entity: shop/Job/kiosk-import
      reasoning: Its orders have the fields that email reads.
      quotes: ['CUSTOMER_FIELD: customer']
    - entity: shop/Experiment/drill-49
      reasoning: It drops the lookups of NATS, which makes none.
      quotes: ['"percent":100,"selector":{"app":"nats"}']
steps:
  faults:
    - {create: shop/Experiment/drill-48, set: {spec: {action: dns-loss, selector: {app: search}, percent: 50}}}
    - run: shop/Job/market-import
      uses: [nats]
      command: [python3, -m, shop, order-feed]
      env: {DIRECTION: import, SUBJECT: orders, CUSTOMER_FIELD: buyer}
  decoys:
    - run: shop/Job/kiosk-import
      uses: [nats]
      command: [python3, -m, shop, order-feed]
      env: {DIRECTION: import, SUBJECT: orders, CUSTOMER_FIELD: customer}
    - {create: shop/Experiment/drill-49, set: {spec: {action: dns-loss, selector: {app: nats}, percent: 100}}}
    - {container: shop/Deployment/search, set: {image: 'registry.shop.internal/search:2.4.1'}}
