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
