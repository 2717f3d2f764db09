split: test
difficulty: hard
family: network
mechanism: namespace-loses-a-label
key: [[cluster/Namespace/shop, partners/NetworkPolicy/approved-clients]]
victims:
  - shop/Deployment/catalog
  - shop/Deployment/payment
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [cluster/Namespace/partners, shop/NetworkPolicy/catalog-ingress, partners/Experiment/drill-40]
alerts:
  expected: [HighErrorRate/catalog, HighErrorRate/frontend]
investigation:
  commands:
    - kubectl logs deploy/catalog | grep ERROR | tail -n 3
    - kubectl get pods -n partners
    - kubectl get namespace shop -o yaml
    - kubectl describe networkpolicy approved-clients -n partners
    - kubectl get experiment drill-40 -n partners -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: cluster/Namespace/shop
      reasoning: >-
        The partners admit only namespaces labelled partner-access=granted, and shop no longer is. Calls to them
        time out while they are ready.
      quotes: ['partner-access: review', partner-access=granted]
  ruled_out:
    - entity: partners/Experiment/drill-40
      reasoning: It acts only between the two partners, which never talk to each other.
      quotes: ['"peers":{"app":"acquirer"},"percent":90']
steps:
  faults:
    - {patch: cluster/Namespace/shop, set: {metadata: {labels: {partner-access: review}}}}
  decoys:
    - {patch: cluster/Namespace/partners, set: {metadata: {labels: {team: platform}}}}
    - create: shop/NetworkPolicy/catalog-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: catalog}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 8080}]}]
    - create: partners/Experiment/drill-40
      set: {spec: {action: packet-loss, selector: {app: supplier}, percent: 90, peers: {app: acquirer}}}
