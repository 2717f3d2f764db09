split: dev
difficulty: medium
family: configuration
mechanism: timeout-below-latency
key: [[shop/ConfigMap/payment-flags]]
victims: [shop/Deployment/payment, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [partners/Secret/acquirer-tls, shop/ConfigMap/checkout-flags, shop/Experiment/drill-34]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout]
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl logs deploy/acquirer -n partners --tail=8
    - kubectl get configmap payment-flags -o yaml
    - kubectl get experiment drill-34 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: shop/ConfigMap/payment-flags
      reasoning: The acquirer takes as long as ever over an authorisation, and payment now gives up sooner than that.
      quotes: ['upstream_timeout_ms: "100"', 'acquirer POST acquirer.partners:8443/authorise: TimeoutError']
  ruled_out:
    - entity: shop/Experiment/drill-34
      reasoning: It drops what payment sends to Redis, which payment does not use.
      quotes: ['"peers":{"app":"redis"},"percent":60']
steps:
  faults:
    - {flags: payment, set: {upstream_timeout_ms: '100'}}
  decoys:
    - {certificate: partners/Secret/acquirer-tls, days_left: 85}
    - {flags: checkout, set: {upstream_timeout_ms: '1200'}}
    - create: shop/Experiment/drill-34
      set: {spec: {action: packet-loss, selector: {app: payment}, percent: 60, peers: {app: redis}}}
