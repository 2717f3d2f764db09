split: dev
difficulty: easy
family: rollouts
mechanism: missing-image
key: [[shop/Deployment/inventory]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/payment, shop/NetworkPolicy/inventory-ingress, shop/Secret/inventory-db]
alerts:
  expected: [DeploymentUnavailable/inventory, HighErrorRate/checkout]
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get pods
    - kubectl describe pods -l app=inventory
    - kubectl describe networkpolicy inventory-ingress
  causes:
    - entity: shop/Deployment/inventory
      reasoning: >-
        It was rolled out to a tag that the registry does not have, and its strategy had already removed the old
        pod.
      quotes: ['inventory:2.4.3 ... not found']
  ruled_out:
    - entity: shop/NetworkPolicy/inventory-ingress
      reasoning: It admits checkout. There is no pod for it to guard.
      quotes: ['PodSelector: app=checkout']
steps:
  faults:
    - {container: shop/Deployment/inventory, set: {image: 'registry.shop.internal/inventory:2.4.3'}}
  decoys:
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
    - create: shop/NetworkPolicy/inventory-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: inventory}}
          ingress: [{from: [{podSelector: {matchLabels: {app: checkout}}}], ports: [{port: 8080}]}]
    - {patch: shop/Secret/inventory-db, set: {metadata: {labels: {team: orders}}}}
