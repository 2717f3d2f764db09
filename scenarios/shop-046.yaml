split: dev
difficulty: medium
family: load
mechanism: batch-client-fills-a-queue
key: [[shop/Job/settlement-run]]
victims: [partners/Deployment/acquirer, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Job/refund-run, shop/ConfigMap/payment-flags, shop/Deployment/payment]
alerts:
  expected: [HighErrorRate/payment, HighLatency/payment]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl logs deploy/acquirer -n partners --tail=10
    - kubectl logs job/settlement-run --prefix
    - kubectl logs job/refund-run --prefix
  causes:
    - entity: shop/Job/settlement-run
      reasoning: Its workers keep the acquirer's queue longer than payment will wait.
      quotes: [sending to ... /settle with 45 workers, POST /settle 200]
  ruled_out:
    - entity: shop/Job/refund-run
      reasoning: It sends one request at a time, with pauses.
      quotes: [/refund with 1 workers]
steps:
  faults:
    - run: shop/Job/settlement-run
      uses: [acquirer]
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'https://acquirer.partners:8443/settle', WORKERS: '45', PAUSE_SECONDS: '0'}
  decoys:
    - run: shop/Job/refund-run
      uses: [acquirer]
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'https://acquirer.partners:8443/refund', WORKERS: '1', PAUSE_SECONDS: '2'}
    - {flags: payment, set: {upstream_timeout_ms: '1600'}}
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
