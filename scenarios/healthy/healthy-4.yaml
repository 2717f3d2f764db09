status: no_incident
decoys:
  - cluster/Node/worker-3
  - shop/ConfigMap/catalog-flags
  - partners/PodDisruptionBudget/supplier
  - shop/NetworkPolicy/search-egress
  - kube-system/ConfigMap/coredns
  - shop/NetworkPolicy/cart-ingress
steps:
  decoys:
    - patch: cluster/Node/worker-3
      set: {spec: {taints: [{key: patching, value: queued, effect: PreferNoSchedule}]}}
    - {flags: catalog, set: {cache_ttl_seconds: '12'}}
    - create: partners/PodDisruptionBudget/supplier
      set: {spec: {maxUnavailable: 1, selector: {matchLabels: {app: supplier}}}}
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
