split: test
difficulty: hard
family: data
mechanism: flag-fills-a-volume + deleted-service
key: [[shop/Service/recommendations], [shop/ConfigMap/email-flags]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/email, shop/Deployment/recommendations, kube-system/ConfigMap/coredns]
alerts:
  expected: [HighErrorRate/email, HighErrorRate/frontend]
  possible: ['*/email', '*/recommendations']
investigation:
  commands:
    - kubectl logs deploy/frontend | grep ERROR | tail -n 3
    - kubectl logs deploy/email | grep ERROR | tail -n 2
    - kubectl get services
    - kubectl get configmap email-flags -o yaml
    - kubectl describe deployment email
    - kubectl get configmap coredns -n kube-system -o yaml
  causes:
    - entity: shop/Service/recommendations
      reasoning: It is gone, so the name that the frontend calls no longer resolves. Its pod is well.
      quotes: ['recommendations POST recommendations:8080/related: gaierror']
    - entity: shop/ConfigMap/email-flags
      reasoning: Each confirmation now carries a scanned invoice, and a few of them fill the outbox.
      quotes: ['invoice_format: scan', No space left on device]
  ruled_out:
    - entity: shop/Deployment/email
      reasoning: Its outbox has the size that it always had.
      quotes: ['SizeLimit: 3Mi']
    - entity: kube-system/ConfigMap/coredns
      reasoning: Every other name resolves through it.
      quotes: ['cluster.local:53 {']
steps:
  faults:
    - {delete: shop/Service/recommendations}
    - {flags: email, set: {invoice_format: scan}}
  decoys:
    - {container: shop/Deployment/email, set: {resources: {limits: {memory: 160Mi}}}}
    - {container: shop/Deployment/recommendations, set: {image: 'registry.shop.internal/recommendations:2.4.1'}}
    - {edit: kube-system/ConfigMap/coredns, old: "  ready\n", new: "  ready\n  cache 5\n"}
