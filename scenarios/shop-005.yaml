split: dev
difficulty: easy
family: resources
mechanism: memory-limit-too-low
key: [[shop/Deployment/recommendations]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/recommendations-flags, shop/Deployment/cart, shop/LimitRange/defaults]
alerts:
  expected: [HighErrorRate/frontend, PodCrashLooping/recommendations]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - kubectl get pods
    - kubectl describe pods -l app=recommendations
    - kubectl get configmap recommendations-flags -o yaml
  causes:
    - entity: shop/Deployment/recommendations
      reasoning: >-
        Its latest revision cut the memory limit. The container is killed each time it builds its table, and the
        frontend's product pages fail.
      quotes: ['Reason: OOMKilled', 'memory: 96Mi']
  ruled_out:
    - entity: shop/ConfigMap/recommendations-flags
      reasoning: The table has the width that it had before; only the number of results changed.
      quotes: ['table_width: "9000"']
steps:
  faults:
    - {container: shop/Deployment/recommendations, set: {resources: {limits: {memory: 96Mi}}}}
  decoys:
    - {flags: recommendations, set: {max_results: '8'}}
    - {container: shop/Deployment/cart, set: {resources: {limits: {memory: 96Mi}}}}
    - create: shop/LimitRange/defaults
      set: {spec: {limits: [{type: Container, default: {memory: 128Mi}, defaultRequest: {memory: 32Mi}}]}}
