split: test
difficulty: hard
family: network
mechanism: egress-policy-stops-dns
key: [[shop/NetworkPolicy/checkout-egress]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/NetworkPolicy/search-egress, kube-system/ConfigMap/coredns, shop/NetworkPolicy/cart-ingress]
alerts:
  expected: [HighErrorRate/frontend, HighLatency/frontend]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl describe networkpolicy checkout-egress
    - kubectl describe networkpolicy search-egress
    - kubectl get configmap coredns -n kube-system -o yaml
  causes:
    - entity: shop/NetworkPolicy/checkout-egress
      reasoning: >-
        It lets checkout reach port 53 by TCP only. Its lookups go by UDP, so they time out, and so does every
        order.
      quotes: ['To Port: 53/TCP', 'checkout POST checkout:8080/order: TimeoutError']
  ruled_out:
    - entity: shop/NetworkPolicy/search-egress
      reasoning: It allows DNS by UDP, and searches work.
      quotes: ['To Port: 53/UDP']
    - entity: kube-system/ConfigMap/coredns
      reasoning: Every other service resolves names through it.
      quotes: ['cluster.local:53 {']
steps:
  faults:
    - create: shop/NetworkPolicy/checkout-egress
      set:
        spec:
          podSelector: {matchLabels: {app: checkout}}
          policyTypes: [Egress]
          egress:
            - {to: [{podSelector: {}}]}
            - {to: [{namespaceSelector: {}}], ports: [{port: 4318}, {port: 53, protocol: TCP}]}
  decoys:
    - create: shop/NetworkPolicy/search-egress
      set:
        spec:
          podSelector: {matchLabels: {app: search}}
          policyTypes: [Egress]
          egress:
            - {to: [{podSelector: {}}]}
            - {to: [{namespaceSelector: {}}], ports: [{port: 4318}, {port: 53, protocol: UDP}]}
    - {edit: kube-system/ConfigMap/coredns, old: "  ready\n", new: "  ready\n  cache 5\n"}
    - create: shop/NetworkPolicy/cart-ingress
      set:
        spec: {podSelector: {matchLabels: {app: cart}}, ingress: [{from: [{podSelector: {}}], ports: [{port: 8080}]}]}
