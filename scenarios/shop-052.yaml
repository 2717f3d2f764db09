split: dev
difficulty: hard
family: network
mechanism: pod-without-cluster-dns + selector-matches-nothing
key: [[shop/Deployment/shipping], [shop/Service/currency, shop/Deployment/currency]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [kube-system/ConfigMap/coredns, shop/NetworkPolicy/currency-ingress, shop/Service/payment]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 8
    - kubectl logs deploy/shipping | grep ERROR | tail -n 2
    - kubectl get pods -L tier
    - kubectl get deployment shipping -o yaml
    - kubectl describe service currency
    - kubectl describe service payment
    - kubectl describe networkpolicy currency-ingress
  causes:
    - entity: shop/Deployment/shipping
      reasoning: >-
        Its new revision does not use the cluster's DNS, so it cannot find the API server that holds its tariffs.
      quotes: ['dnsPolicy: Default', kubernetes GET configmaps]
    - entity: shop/Service/currency
      reasoning: It now selects pods of the orders tier, and currency's is in the browse tier.
      quotes: ['app=currency,tier=orders', 'currency POST currency:8080/convert: ConnectionRefusedError']
  ruled_out:
    - entity: shop/Service/payment
      reasoning: It got the same selector, which its pod fits.
      quotes: ['app=payment,tier=orders']
    - entity: shop/NetworkPolicy/currency-ingress
      reasoning: It admits the web tier, in which the frontend is.
      quotes: ['PodSelector: tier=web']
steps:
  faults:
    - {pod: shop/Deployment/shipping, set: {dnsPolicy: Default}}
    - {patch: shop/Service/currency, set: {spec: {selector: {tier: orders}}}}
  decoys:
    - {edit: kube-system/ConfigMap/coredns, old: "  ready\n", new: "  ready\n  cache 5\n"}
    - create: shop/NetworkPolicy/currency-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: currency}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: web}}}], ports: [{port: 8080}]}]
    - {patch: shop/Service/payment, set: {spec: {selector: {tier: orders}}}}
