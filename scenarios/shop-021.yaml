split: test
difficulty: easy
family: resources
mechanism: wrong-readiness-path
key: [[partners/Deployment/acquirer]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [partners/Secret/acquirer-tls, partners/Service/acquirer, shop/Deployment/payment]
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get pods -n partners
    - kubectl describe pods -n partners -l app=acquirer
    - kubectl describe deployment payment
  causes:
    - entity: partners/Deployment/acquirer
      reasoning: Its readiness probe asks for a path that it does not serve, so the Service has no endpoint.
      quotes: ['HTTP probe failed with statuscode: 404', 'https://:8443/ready']
  ruled_out:
    - entity: shop/Deployment/payment
      reasoning: Its probe changed too, and it is available. Its calls are refused.
      quotes: [1 desired | 1 updated | 1 total | 1 available | 0 unavailable]
steps:
  faults:
    - {container: partners/Deployment/acquirer, set: {readinessProbe: {httpGet: {path: /ready}}}}
  decoys:
    - {certificate: partners/Secret/acquirer-tls, days_left: 80}
    - {patch: partners/Service/acquirer, set: {metadata: {labels: {contract: premium}}}}
    - {container: shop/Deployment/payment, set: {readinessProbe: {periodSeconds: 2}}}
