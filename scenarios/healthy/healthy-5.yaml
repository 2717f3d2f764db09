status: no_incident
decoys:
  - cluster/MutatingWebhookConfiguration/cost-labels
  - shop/NetworkPolicy/inventory-ingress
  - shop/ConfigMap/inventory-flags
  - shop/Job/refund-run
  - shop/ConfigMap/payment-flags
  - shop/Deployment/payment
steps:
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
    - run: shop/Job/refund-run
      uses: [acquirer]
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'https://acquirer.partners:8443/refund', WORKERS: '1', PAUSE_SECONDS: '2'}
    - {flags: payment, set: {upstream_timeout_ms: '1600'}}
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
