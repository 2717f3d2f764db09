split: dev
difficulty: hard
family: configuration
mechanism: flag-calls-a-missing-service + wrong-address-in-env + setting-that-does-not-parse
key: [[shop/ConfigMap/checkout-flags], [shop/Deployment/search], [shop/ConfigMap/recommendations-flags]]
victims: [shop/Deployment/recommendations, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/search-flags, shop/Deployment/checkout, shop/NetworkPolicy/catalog-ingress]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/search, HighErrorRate/recommendations]
  possible: ['*/checkout']
investigation:
  commands:
    - for s in checkout search recommendations; do kubectl logs deploy/$s | grep ERROR | tail -n 1; done
    - kubectl get configmap checkout-flags -o yaml
    - kubectl describe deployment search
    - kubectl get configmap recommendations-flags -o yaml
    - kubectl get configmap search-flags -o yaml
    - kubectl describe deployment checkout
    - kubectl describe networkpolicy catalog-ingress
  causes:
    - entity: shop/ConfigMap/checkout-flags
      reasoning: It makes each order call a loyalty service that is not deployed.
      quotes: ['loyalty_points: "true"', 'loyalty POST loyalty:8080/award: gaierror']
    - entity: shop/Deployment/search
      reasoning: Its new revision spells catalog's name in a way that does not resolve.
      quotes: ['http://catalogue:8080']
    - entity: shop/ConfigMap/recommendations-flags
      reasoning: Its number of results is a word, which the service cannot read.
      quotes: ['max_results: six', invalid literal for int()]
  ruled_out:
    - entity: shop/ConfigMap/search-flags
      reasoning: Searches fail before the results are counted.
      quotes: ['max_results: "8"']
    - entity: shop/Deployment/checkout
      reasoning: Its new version gets as far as the loyalty call, which the flag decides.
      quotes: ['registry.shop.internal/checkout:2.4.1']
    - entity: shop/NetworkPolicy/catalog-ingress
      reasoning: It admits every pod of the namespace.
      quotes: ['To Port: 8080/TCP']
steps:
  faults:
    - {flags: checkout, set: {loyalty_points: 'true'}}
    - {container: shop/Deployment/search, set: {env: [{name: CATALOG_URL, value: 'http://catalogue:8080'}]}}
    - {flags: recommendations, set: {max_results: six}}
  decoys:
    - {flags: search, set: {max_results: '8'}}
    - {container: shop/Deployment/checkout, set: {image: 'registry.shop.internal/checkout:2.4.1'}}
    - create: shop/NetworkPolicy/catalog-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: catalog}}
          ingress: [{from: [{podSelector: {}}], ports: [{port: 8080}]}]
