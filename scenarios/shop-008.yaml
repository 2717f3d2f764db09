split: test
difficulty: hard
family: access
mechanism: narrowed-role-and-wrong-target-port
key: [[shop/Role/config-reader], [shop/Service/search]]
victims: [shop/Deployment/shipping, shop/Deployment/checkout, shop/Deployment/frontend]
decoys: [shop/ConfigMap/shipping-tariffs, shop/Deployment/search, shop/RoleBinding/shipping-config]
alerts:
  expected: [HighErrorRate/shipping, HighErrorRate/checkout, HighErrorRate/frontend]
steps:
  faults:
    - patch: shop/Role/config-reader
      set: {rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [shipping-flags], verbs: [get]}]}
    - {patch: shop/Service/search, set: {spec: {ports: [{name: main, targetPort: 8000}]}}}
  decoys:
    - {patch: shop/ConfigMap/shipping-tariffs, set: {data: {base_cents: "490"}}}
    - {container: shop/Deployment/search, set: {image: "registry.shop.internal/search:2.4.1"}}
    - {patch: shop/RoleBinding/shipping-config, set: {metadata: {labels: {team: orders}}}}
