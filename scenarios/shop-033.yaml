split: test
difficulty: medium
family: network
mechanism: dns-rewrite
key: [[kube-system/ConfigMap/coredns]]
victims: [shop/Deployment/payment, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Service/payment, shop/Deployment/checkout, shop/NetworkPolicy/payment-ingress]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend]
  possible: ['*/checkout']
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get services -A
    - kubectl get configmap coredns -n kube-system -o yaml
    - kubectl describe networkpolicy payment-ingress
  causes:
    - entity: kube-system/ConfigMap/coredns
      reasoning: CoreDNS now looks payment up in a namespace that does not exist.
      quotes:
        - rewrite name exact payment.shop.svc.cluster.local payment.finance.svc.cluster.local
        - 'charge: gaierror'
  ruled_out:
    - entity: shop/NetworkPolicy/payment-ingress
      reasoning: It admits checkout, whose calls fail before any connection is made.
      quotes: ['PodSelector: app=checkout']
steps:
  faults:
    - edit: kube-system/ConfigMap/coredns
      old: "  ready\n"
      new: "  ready\n  rewrite name exact payment.shop.svc.cluster.local payment.finance.svc.cluster.local\n"
  decoys:
    - {patch: shop/Service/payment, set: {metadata: {labels: {team: finance}}}}
    - {container: shop/Deployment/checkout, set: {env: [{name: PAYMENT_URL, value: 'http://payment.shop.svc:8080'}]}}
    - create: shop/NetworkPolicy/payment-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: payment}}
          ingress: [{from: [{podSelector: {matchLabels: {app: checkout}}}], ports: [{port: 8080}]}]
