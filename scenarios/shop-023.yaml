split: test
difficulty: hard
family: resources
mechanism: autoscaler-splits-a-broker
key: [[shop/HorizontalPodAutoscaler/nats]]
victims:
  - shop/Deployment/nats
  - shop/Deployment/checkout
  - shop/Deployment/email
  - shop/Deployment/frontend
  - shop/Deployment/gateway
decoys: [shop/HorizontalPodAutoscaler/currency, shop/ConfigMap/email-flags, shop/NetworkPolicy/nats-ingress]
alerts:
  expected: [OrdersUnconfirmed/email]
investigation:
  commands:
    - grep -c 'process orders 200' /var/log/email/*; grep -c '/order 200' /var/log/checkout/*
    - kubectl get pods -l app=nats
    - kubectl describe horizontalpodautoscaler nats
    - kubectl describe networkpolicy nats-ingress
  causes:
    - entity: shop/HorizontalPodAutoscaler/nats
      reasoning: >-
        Its new floor started more NATS servers, which are not clustered. Checkout publishes to any of them, and
        email listens on one.
      quotes: [below Spec.MinReplicas]
  ruled_out:
    - entity: shop/NetworkPolicy/nats-ingress
      reasoning: It admits the orders tier, in which checkout and email both are.
      quotes: ['PodSelector: tier=orders']
steps:
  history:
    - create: shop/HorizontalPodAutoscaler/nats
      set:
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: nats}, minReplicas: 1, maxReplicas: 1}
  faults:
    - {patch: shop/HorizontalPodAutoscaler/nats, set: {spec: {minReplicas: 5, maxReplicas: 6}}}
  decoys:
    - create: shop/HorizontalPodAutoscaler/currency
      set:
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: currency}
          minReplicas: 2
          maxReplicas: 3
    - {flags: email, set: {sender: receipts@example.com}}
    - create: shop/NetworkPolicy/nats-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: nats}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 4222}]}]
