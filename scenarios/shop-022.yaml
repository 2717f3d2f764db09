split: test
difficulty: medium
family: resources
mechanism: liveness-kills-a-slow-start
key: [[partners/Deployment/supplier]]
victims:
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Experiment/drill-36, partners/LimitRange/defaults, shop/ConfigMap/catalog-flags]
alerts:
  expected: [DeploymentUnavailable/supplier, HighErrorRate/catalog]
investigation:
  commands:
    - kubectl logs deploy/catalog | grep ERROR | tail -n 3
    - kubectl get pods -n partners
    - kubectl describe pods -n partners -l app=supplier
    - kubectl describe experiment drill-36
  causes:
    - entity: partners/Deployment/supplier
      reasoning: >-
        Its new liveness probe gives up at the first failure, while the supplier needs several seconds to load its
        prices.
      quotes: ['failed liveness probe, will be restarted', '#failure=1']
  ruled_out:
    - entity: shop/Experiment/drill-36
      reasoning: It lives in shop, where no pod has that label, and has killed nothing.
      quotes: [Applied pod-kill to no pods]
steps:
  faults:
    - container: partners/Deployment/supplier
      set:
        livenessProbe:
          httpGet: {path: /healthz, port: 8080}
          periodSeconds: 1
          failureThreshold: 1
          terminationGracePeriodSeconds: 1
  decoys:
    - {create: shop/Experiment/drill-36, set: {spec: {action: pod-kill, selector: {app: supplier}, everySeconds: 10}}}
    - {create: partners/LimitRange/defaults, set: {spec: {limits: [{type: Container, default: {memory: 64Mi}}]}}}
    - {flags: catalog, set: {refresh_seconds: '2'}}
