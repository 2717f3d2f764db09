split: test
difficulty: medium
family: resources
mechanism: cpu-limit-too-low
key: [[shop/Deployment/payment]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/payment-flags, shop/Experiment/drill-35, shop/Deployment/shipping]
alerts:
  expected: [HighLatency/payment, HighLatency/checkout]
investigation:
  commands:
    - kubectl logs deploy/payment --tail=5
    - kubectl logs deploy/acquirer -n partners --tail=5
    - kubectl top pods
    - kubectl describe deployment payment
    - kubectl get experiment drill-35 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: shop/Deployment/payment
      reasoning: >-
        Its new CPU limit is about what it needs on average, so each charge waits out many throttled periods. The
        acquirer and the database answer as fast as before.
      quotes: ['Limits: cpu: 25m']
  ruled_out:
    - entity: shop/Experiment/drill-35
      reasoning: It narrows payment's link to NATS, which payment does not use.
      quotes: ['"bytesPerSecond":2000,"peers":{"app":"nats"}']
steps:
  faults:
    - {container: shop/Deployment/payment, set: {resources: {requests: {cpu: 25m}, limits: {cpu: 25m}}}}
  decoys:
    - {flags: payment, set: {upstream_retries: '2'}}
    - create: shop/Experiment/drill-35
      set: {spec: {action: bandwidth, selector: {app: payment}, bytesPerSecond: 2000, peers: {app: nats}}}
    - {container: shop/Deployment/shipping, set: {resources: {limits: {cpu: 200m}}}}
