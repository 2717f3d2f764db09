split: dev
difficulty: easy
family: chaos
mechanism: repeated-pod-kill
key: [[partners/Experiment/drill-41]]
victims:
  - partners/Deployment/acquirer
  - shop/Deployment/payment
  - shop/Deployment/checkout
  - shop/Deployment/frontend
  - shop/Deployment/gateway
decoys: [shop/Experiment/drill-42, partners/Experiment/drill-43, shop/ConfigMap/payment-flags]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout]
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get experiments -A
    - kubectl describe experiment drill-41 -n partners
    - kubectl describe experiment drill-42
  causes:
    - entity: partners/Experiment/drill-41
      reasoning: It kills the acquirer's only pod every few seconds.
      quotes: [Applied pod-kill to acquirer-]
  ruled_out:
    - entity: shop/Experiment/drill-42
      reasoning: It lives in shop, where no pod has that label.
      quotes: [Applied pod-kill to no pods]
steps:
  faults:
    - create: partners/Experiment/drill-41
      set: {spec: {action: pod-kill, selector: {app: acquirer}, everySeconds: 4}}
  decoys:
    - {create: shop/Experiment/drill-42, set: {spec: {action: pod-kill, selector: {app: acquirer}, everySeconds: 3}}}
    - create: partners/Experiment/drill-43
      set: {spec: {action: cpu-stress, selector: {app: settlement}, workers: 8}}
    - {flags: payment, set: {upstream_timeout_ms: '1500'}}
