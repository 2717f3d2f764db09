split: test
difficulty: medium
family: scheduling
mechanism: anti-affinity-leaves-no-node
key: [[shop/Deployment/redis]]
victims:
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/Deployment/cart, cluster/Node/worker-1, shop/ConfigMap/redis-config]
alerts:
  expected: [DeploymentUnavailable/redis, HighErrorRate/cart]
  possible: ['*/cart']
investigation:
  commands:
    - kubectl logs deploy/cart | grep ERROR | tail -n 3
    - kubectl get nodes --show-labels
    - kubectl describe pods -l app=redis
    - kubectl get configmap redis-config -o yaml
  causes:
    - entity: shop/Deployment/redis
      reasoning: Its new revision refuses to share a node with PostgreSQL, and the data pool has one node.
      quotes: [didn't match pod anti-affinity rules]
  ruled_out:
    - entity: shop/ConfigMap/redis-config
      reasoning: No Redis has started with it yet.
      quotes: [maxmemory 48mb]
steps:
  faults:
    - pod: shop/Deployment/redis
      set:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {labelSelector: {matchLabels: {app: postgres}}, topologyKey: kubernetes.io/hostname}
  decoys:
    - pod: shop/Deployment/cart
      set:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm: {labelSelector: {matchLabels: {tier: orders}}, topologyKey: kubernetes.io/hostname}
    - {patch: cluster/Node/worker-1, set: {metadata: {labels: {memory: large}}}}
    - {edit: shop/ConfigMap/redis-config, old: 64mb, new: 48mb}
