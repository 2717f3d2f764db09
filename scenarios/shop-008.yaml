split: test
difficulty: hard
family: access
mechanism: narrowed-role + wrong-target-port
key: [[shop/Role/config-reader], [shop/Service/search]]
victims: [shop/Deployment/shipping, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/shipping-tariffs, shop/Deployment/search, shop/RoleBinding/shipping-config]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/frontend]
  possible: ['*/search']
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 8
    - kubectl logs deploy/shipping | grep ERROR | tail -n 2
    - kubectl get role config-reader -o json | jq -c '.metadata.name, .rules'
    - kubectl get service search -o yaml
    - kubectl get rolebinding shipping-config -o json | jq -c '.metadata.name, {roleRef, subjects}'
    - kubectl describe deployment search
  causes:
    - entity: shop/Role/config-reader
      reasoning: >-
        The Role now covers only shipping-flags, so shipping may not read its tariffs, and every order fails.
      quotes: [resourceNames ... shipping-flags, configmaps "shipping-tariffs" is forbidden]
    - entity: shop/Service/search
      reasoning: The Service sends to port 8000 while its pods listen on 8080, so every search is refused.
      quotes: ['targetPort: 8000', 'search POST search:8080/query: ConnectionRefusedError']
  ruled_out:
    - entity: shop/RoleBinding/shipping-config
      reasoning: It still binds shipping's ServiceAccount to the Role.
      quotes: ['"subjects":[{"kind":"ServiceAccount","name":"shipping","namespace":"shop"}]']
    - entity: shop/Deployment/search
      reasoning: Its new version is ready on the port that it has always used.
      quotes: ['http-get http://:8080/healthz']
steps:
  faults:
    - patch: shop/Role/config-reader
      set: {rules: [{apiGroups: [''], resources: [configmaps], resourceNames: [shipping-flags], verbs: [get]}]}
    - {patch: shop/Service/search, set: {spec: {ports: [{name: main, targetPort: 8000}]}}}
  decoys:
    - {patch: shop/ConfigMap/shipping-tariffs, set: {data: {base_cents: '490'}}}
    - {container: shop/Deployment/search, set: {image: 'registry.shop.internal/search:2.4.1'}}
    - {patch: shop/RoleBinding/shipping-config, set: {metadata: {labels: {team: orders}}}}
