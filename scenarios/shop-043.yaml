split: test
difficulty: medium
family: access
mechanism: expired-certificate
key: [[partners/Secret/acquirer-tls]]
victims: [partners/Deployment/acquirer, shop/Deployment/checkout, shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/ConfigMap/partner-ca, shop/Deployment/payment, partners/NetworkPolicy/approved-clients]
alerts:
  expected: [HighErrorRate/payment, HighErrorRate/checkout]
  possible: ['*/payment']
investigation:
  commands:
    - kubectl logs deploy/payment | grep ERROR | tail -n 3
    - kubectl get secret acquirer-tls -n partners -o json | jq -c '.metadata.name, .metadata.annotations'
    - kubectl get configmap partner-ca -o json | jq -c '.metadata.name, .metadata.annotations'
  causes:
    - entity: partners/Secret/acquirer-tls
      reasoning: The certificate that was put into it had already expired, and payment refuses it.
      quotes: ['"certificates.shop.internal/issuer":"Partners CA G1"', certificate has expired]
  ruled_out:
    - entity: shop/ConfigMap/partner-ca
      reasoning: The authority was renewed, and is valid for months.
      quotes: [certificates.shop.internal/not-after]
steps:
  faults:
    - {certificate: partners/Secret/acquirer-tls, days_left: -3}
  decoys:
    - {certificate: shop/ConfigMap/partner-ca, days_left: 89}
    - {container: shop/Deployment/payment, set: {image: 'registry.shop.internal/payment:2.4.1'}}
    - {patch: partners/NetworkPolicy/approved-clients, set: {metadata: {labels: {review: q1}}}}
