split: dev
difficulty: medium
family: rollouts
mechanism: init-container-never-finishes
key: [[partners/Deployment/supplier]]
victims:
  - shop/Deployment/catalog
  - shop/Deployment/frontend
  - shop/Deployment/checkout
  - shop/Deployment/search
  - shop/Deployment/recommendations
  - shop/Deployment/gateway
decoys: [shop/ConfigMap/catalog-flags, cluster/Node/worker-2, partners/NetworkPolicy/approved-clients]
alerts:
  expected: [DeploymentUnavailable/supplier, HighErrorRate/catalog]
investigation:
  commands:
    - kubectl logs deploy/catalog | grep ERROR | tail -n 3
    - kubectl get pods,services -n partners
    - kubectl logs -n partners deploy/supplier -c await-feed --tail=3 --prefix
    - kubectl get configmap catalog-flags -o yaml
  causes:
    - entity: partners/Deployment/supplier
      reasoning: >-
        Its new init container waits for a host that does not exist, so the supplier never starts. Catalog fails
        once its cache runs out.
      quotes: [waiting for price-feed]
  ruled_out:
    - entity: shop/ConfigMap/catalog-flags
      reasoning: A shorter lifetime only made the cache run out sooner.
      quotes: ['cache_ttl_seconds: "12"']
steps:
  faults:
    - pod: partners/Deployment/supplier
      set:
        initContainers:
          - name: await-feed
            image: registry.shop.internal/batch:2.4.0
            command:
              - bash
              - -c
              - trap exit TERM; until getent hosts price-feed; do echo waiting for price-feed; sleep 3; done
  decoys:
    - {flags: catalog, set: {cache_ttl_seconds: '12'}}
    - {patch: cluster/Node/worker-2, set: {metadata: {labels: {kernel: lts}}}}
    - {patch: partners/NetworkPolicy/approved-clients, set: {metadata: {labels: {review: q1}}}}
