split: test
difficulty: hard
family: chaos
mechanism: memory-stress + deleted-role-binding
key: [[shop/Experiment/drill-47], [shop/RoleBinding/shipping-config]]
victims: [shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/shipping, shop/Deployment/recommendations, shop/Experiment/drill-46, shop/Role/config-reader]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/frontend]
  possible: ['*/shipping', '*/recommendations']
investigation:
  commands:
    - kubectl logs deploy/shipping | grep ERROR | tail -n 2
    - kubectl get rolebindings
    - kubectl describe pods -l app=recommendations
    - kubectl describe experiment drill-47
    - grep -F shipping-config k8s_objects_raw.tsv | cut -f1,9
    - kubectl get experiment drill-46 -o json | jq -c '.metadata.name, .spec'
    - kubectl get role config-reader -o json | jq -c '.metadata.name, .rules'
  causes:
    - entity: shop/Experiment/drill-47
      reasoning: Its workers take more memory than recommendations has to spare, and the service is killed.
      quotes: [Applied memory-stress to recommendations-, OOMKilled]
    - entity: shop/RoleBinding/shipping-config
      reasoning: >-
        The earlier listing has it and the last does not. Without it nothing grants shipping's account the Role.
      quotes: ['kind: ServiceAccount, name: shipping, namespace: shop', configmaps "shipping-tariffs" is forbidden]
  ruled_out:
    - entity: shop/Experiment/drill-46
      reasoning: It takes little from search, which is well.
      quotes: ['"megabytesEach":30,"selector":{"app":"search"}']
    - entity: shop/Role/config-reader
      reasoning: It still allows what shipping asks for, to whoever is bound to it.
      quotes: ['"resources":["configmaps"],"verbs":["get","list"]']
steps:
  faults:
    - create: shop/Experiment/drill-47
      set: {spec: {action: memory-stress, selector: {app: recommendations}, workers: 5, megabytesEach: 40}}
    - {delete: shop/RoleBinding/shipping-config}
  decoys:
    - {restart: shop/Deployment/shipping}
    - {container: shop/Deployment/recommendations, set: {image: 'registry.shop.internal/recommendations:2.4.1'}}
    - create: shop/Experiment/drill-46
      set: {spec: {action: memory-stress, selector: {app: search}, workers: 1, megabytesEach: 30}}
    - {patch: shop/Role/config-reader, set: {rules: [{apiGroups: [''], resources: [configmaps], verbs: [get, list]}]}}
