split: test
difficulty: hard
family: data
mechanism: narrow-link + unbound-claim
key: [[shop/Experiment/drill-51], [shop/PersistentVolumeClaim/inventory-journal, shop/Deployment/inventory]]
victims: [shop/Deployment/search, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/PersistentVolumeClaim/export-scratch, shop/Experiment/drill-52, shop/ConfigMap/search-flags]
alerts:
  expected: [DeploymentUnavailable/inventory, HighErrorRate/checkout, HighLatency/search]
investigation:
  commands:
    - kubectl logs deploy/search | grep ERROR | tail -n 3
    - kubectl describe pods -l app=inventory
    - kubectl get experiments,storageclasses
    - kubectl get experiment drill-51 -o json | jq -c '.metadata.name, .spec'
    - kubectl describe persistentvolumeclaim inventory-journal
    - kubectl get experiment drill-52 -o json | jq -c '.metadata.name, .spec'
    - kubectl get configmap search-flags -o yaml
  causes:
    - entity: shop/Experiment/drill-51
      reasoning: It lets catalog send search less than one reply needs, so searches wait or time out.
      quotes: ['bytesPerSecond: 700 ... app: search']
    - entity: shop/PersistentVolumeClaim/inventory-journal
      reasoning: >-
        It asks for a storage class that does not exist, so the inventory pod that mounts it cannot be scheduled.
      quotes: [storageclass.storage.k8s.io "ssd" not found, unbound immediate PersistentVolumeClaims]
  ruled_out:
    - entity: shop/Experiment/drill-52
      reasoning: It narrows search's link to the data tier, which search never calls.
      quotes: ['"bytesPerSecond":500,"peers":{"tier":"data"}']
    - entity: shop/ConfigMap/search-flags
      reasoning: Searches spend their time waiting for catalog, before any matching.
      quotes: ['min_similarity_percent: "10"']
steps:
  faults:
    - create: shop/Experiment/drill-51
      set: {spec: {action: bandwidth, selector: {app: catalog}, bytesPerSecond: 700, peers: {app: search}}}
    - create: shop/PersistentVolumeClaim/inventory-journal
      set: {spec: {storageClassName: ssd, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    - pod: shop/Deployment/inventory
      set:
        volumes: [{name: journal, persistentVolumeClaim: {claimName: inventory-journal}}]
        containers: [{name: inventory, volumeMounts: [{name: journal, mountPath: /journal}]}]
  decoys:
    - create: shop/PersistentVolumeClaim/export-scratch
      set: {spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    - create: shop/Experiment/drill-52
      set: {spec: {action: bandwidth, selector: {app: search}, bytesPerSecond: 500, peers: {tier: data}}}
    - {flags: search, set: {min_similarity_percent: '10'}}
