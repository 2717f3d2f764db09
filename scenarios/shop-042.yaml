split: test
difficulty: medium
family: access
mechanism: dead-admission-webhook
key: [[cluster/ValidatingWebhookConfiguration/image-signatures, monitoring/Service/image-signatures]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys:
  - shop/Deployment/inventory
  - cluster/MutatingWebhookConfiguration/cost-labels
  - shop/NetworkPolicy/inventory-ingress
  - shop/ConfigMap/inventory-flags
alerts:
  expected: [DeploymentUnavailable/inventory, HighErrorRate/checkout]
  possible: ['*/inventory']
investigation:
  commands:
    - kubectl logs deploy/checkout | grep ERROR | tail -n 3
    - kubectl get events -n shop | grep FailedCreate | tail -n 5
    - kubectl get validatingwebhookconfiguration image-signatures -o yaml
    - kubectl get mutatingwebhookconfiguration cost-labels -o yaml
  causes:
    - entity: cluster/ValidatingWebhookConfiguration/image-signatures
      reasoning: >-
        It must approve every new pod in shop, and its Service does not exist. Inventory's rollout removed its pod
        and cannot make another.
      quotes: ['failurePolicy: Fail', failed calling webhook "image-signatures.shop.internal"]
  ruled_out:
    - entity: cluster/MutatingWebhookConfiguration/cost-labels
      reasoning: Its Service is missing too, but its failures are ignored.
      quotes: ['failurePolicy: Ignore']
steps:
  faults:
    - create: cluster/ValidatingWebhookConfiguration/image-signatures
      set:
        webhooks:
          - name: image-signatures.shop.internal
            failurePolicy: Fail
            sideEffects: None
            admissionReviewVersions: [v1]
            timeoutSeconds: 1
            clientConfig: {service: {namespace: monitoring, name: image-signatures}}
            namespaceSelector: {matchLabels: {team: storefront}}
            rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]
  trigger:
    - {container: shop/Deployment/inventory, set: {env: [{name: PGAPPNAME, value: inventory}]}}
  decoys:
    - create: cluster/MutatingWebhookConfiguration/cost-labels
      set:
        webhooks:
          - name: cost-labels.shop.internal
            failurePolicy: Ignore
            sideEffects: None
            admissionReviewVersions: [v1]
            timeoutSeconds: 1
            clientConfig: {service: {namespace: monitoring, name: cost-labels}}
            namespaceSelector: {matchLabels: {team: storefront}}
            rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]
    - create: shop/NetworkPolicy/inventory-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: inventory}}
          ingress: [{from: [{podSelector: {matchLabels: {app: checkout}}}], ports: [{port: 8080}]}]
    - {flags: inventory, set: {restock_at: '30'}}
