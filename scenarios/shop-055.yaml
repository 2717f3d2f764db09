split: test
difficulty: hard
family: access
mechanism: pod-security-level + start-up-setting-exhausts-memory
key: [[cluster/Namespace/partners], [shop/ConfigMap/recommendations-flags]]
victims: [shop/Deployment/payment, shop/Deployment/frontend, shop/Deployment/checkout, shop/Deployment/gateway]
decoys:
  - partners/Deployment/acquirer
  - shop/Deployment/recommendations
  - cluster/Namespace/shop
  - shop/Experiment/drill-50
alerts:
  expected: [DeploymentUnavailable/acquirer, HighErrorRate/payment, PodCrashLooping/recommendations]
  possible: ['*/acquirer', '*/recommendations']
investigation:
  commands:
    - kubectl get events -n partners | grep FailedCreate | tail -n 5
    - grep -h co-view /var/log/recommendations/* | tail -n 3
    - kubectl describe pods -l app=recommendations
    - kubectl get namespace partners -o yaml
    - kubectl get configmap recommendations-flags -o yaml
    - kubectl describe deployment acquirer -n partners
    - kubectl get experiment drill-50 -o json | jq -c '.metadata.name, .spec'
  causes:
    - entity: cluster/Namespace/partners
      reasoning: >-
        It now enforces a level that its workloads have never met. The acquirer's restart removed its pod and cannot
        make another.
      quotes: ['pod-security.kubernetes.io/enforce: restricted', violates PodSecurity]
    - entity: shop/ConfigMap/recommendations-flags
      reasoning: >-
        Its table would take gigabytes. The service reads the width only as it starts, which a rollout made it do.
      quotes: ['table_width: "90000"', OOMKilled]
  ruled_out:
    - entity: partners/Deployment/acquirer
      reasoning: Its rollout was a plain restart.
      quotes: ['kubectl.kubernetes.io/restartedAt:']
    - entity: shop/Experiment/drill-50
      reasoning: It stresses ads, which is well.
      quotes: ['"megabytesEach":24,"selector":{"app":"ads"}']
steps:
  faults:
    - {patch: cluster/Namespace/partners, set: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}}
    - {flags: recommendations, set: {table_width: '90000'}}
  trigger:
    - {restart: partners/Deployment/acquirer}
    - {container: shop/Deployment/recommendations, set: {image: 'registry.shop.internal/recommendations:2.4.1'}}
  decoys:
    - {patch: cluster/Namespace/shop, set: {metadata: {labels: {pod-security.kubernetes.io/audit: restricted}}}}
    - create: shop/Experiment/drill-50
      set: {spec: {action: memory-stress, selector: {app: ads}, workers: 1, megabytesEach: 24}}
