split: test
difficulty: medium
family: chaos
mechanism: cpu-stress
key: [[shop/Experiment/drill-45]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/payment, shop/Experiment/drill-44, shop/ConfigMap/payment-flags]
alerts:
  expected: [HighLatency/payment, CPUThrottlingHigh/payment, HighLatency/checkout]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl top pods --sort-by=cpu
    - kubectl get experiments
    - kubectl describe experiment drill-45
    - kubectl get deployment payment -o json | jq -c '.metadata.name, .spec.template.spec.containers[0].resources'
  causes:
    - entity: shop/Experiment/drill-45
      reasoning: Its busy workers share payment's CPU limit, and leave payment a small part of it.
      quotes: [Applied cpu-stress to payment-]
  ruled_out:
    - entity: shop/Deployment/payment
      reasoning: Its limit came down a little, and is still many times what it used before.
      quotes: ['"limits":{"cpu":"450m"']
steps:
  alone: true
  faults:
    - {create: shop/Experiment/drill-45, set: {spec: {action: cpu-stress, selector: {app: payment}, workers: 32}}}
  decoys:
    - {container: shop/Deployment/payment, set: {resources: {limits: {cpu: 450m}}}}
    - create: shop/Experiment/drill-44
      set: {spec: {action: memory-stress, selector: {app: checkout}, workers: 1, megabytesEach: 16}}
    - {flags: payment, set: {review_above_cents: '100'}}
