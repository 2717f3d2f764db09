split: dev
difficulty: medium
family: access
mechanism: binding-names-another-account
key: [[shop/RoleBinding/shipping-config]]
victims: [shop/Deployment/shipping, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Role/config-reader, shop/ConfigMap/shipping-tariffs, shop/ServiceAccount/shipping]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/checkout]
investigation:
  commands:
    - kubectl logs deploy/shipping | grep ERROR | tail -n 2
    - kubectl get rolebinding shipping-config -o yaml
    - kubectl get role config-reader -o json | jq -c '.metadata.name, .rules'
  causes:
    - entity: shop/RoleBinding/shipping-config
      reasoning: It now binds an account of that name in another namespace, so shipping may not read its tariffs.
      quotes: ['namespace: orders', configmaps "shipping-tariffs" is forbidden]
  ruled_out:
    - entity: shop/Role/config-reader
      reasoning: It lost two verbs, but shipping only ever gets.
      quotes: ['"resources":["configmaps"],"verbs":["get"]']
steps:
  faults:
    - patch: shop/RoleBinding/shipping-config
      set: {subjects: [{kind: ServiceAccount, namespace: orders, name: shipping}]}
  decoys:
    - {patch: shop/Role/config-reader, set: {rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]}}
    - {patch: shop/ConfigMap/shipping-tariffs, set: {data: {base_cents: '470'}}}
    - {patch: shop/ServiceAccount/shipping, set: {metadata: {labels: {team: orders}}}}
