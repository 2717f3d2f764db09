split: dev
difficulty: easy
family: resources
mechanism: memory-limit-too-low
key: [[shop/Deployment/recommendations]]
victims: [shop/Deployment/frontend]
decoys: [shop/ConfigMap/recommendations-flags, shop/Deployment/cart, shop/LimitRange/defaults]
alerts:
  expected: [HighErrorRate/frontend, PodCrashLooping/recommendations]
  possible: [DeploymentUnavailable/recommendations, HighLatency/frontend]
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - kubectl get pods
    - kubectl describe pods -l app=recommendations
    - kubectl get replicasets -l app=recommendations -o json | jq -c '.items[] | [.metadata.name, .spec.replicas, .spec.template.spec.containers[0].resources.limits]'
    - kubectl get configmap recommendations-flags -o yaml
    - kubectl get pods -l app=cart -o json | jq -c '.items[].status.containerStatuses[] | {name, ready, restartCount}'
  causes:
    - entity: shop/Deployment/recommendations
      reasoning: >-
        Its latest revision cut the memory limit from 256Mi to 96Mi. The container is killed each time it
        builds its table, and the frontend's product pages fail.
      quotes:
        - "Reason: OOMKilled"
        - "memory: 96Mi"
  ruled_out:
    - entity: shop/Deployment/cart
      reasoning: It got the same limit, and runs within it.
      quotes: ['{"name":"cart","ready":true,"restartCount":0}']
    - entity: shop/ConfigMap/recommendations-flags
      reasoning: The table has the width that it had before; only the number of results changed.
      quotes: ['table_width: "9000"']
steps:
  faults:
    - {container: shop/Deployment/recommendations, set: {resources: {limits: {memory: 96Mi}}}}
  decoys:
    - {flags: recommendations, set: {max_results: "8"}}
    - {container: shop/Deployment/cart, set: {resources: {limits: {memory: 96Mi}}}}
    - create:
        apiVersion: v1
        kind: LimitRange
        metadata: {namespace: shop, name: defaults}
        spec: {limits: [{type: Container, default: {memory: 128Mi}, defaultRequest: {memory: 32Mi}}]}
