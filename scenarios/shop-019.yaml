split: test
difficulty: medium
family: rollouts
mechanism: broker-starts-demanding-a-token
key: [[shop/Deployment/nats]]
victims: [shop/Deployment/frontend, shop/Deployment/gateway]
decoys: [shop/Deployment/email, shop/NetworkPolicy/nats-ingress, shop/Deployment/checkout]
alerts:
  expected: [HighErrorRate/checkout, HighErrorRate/frontend]
  possible: ['*/checkout', '*/email']
investigation:
  commands:
    - kubectl logs deploy/checkout | grep nats | tail -n 4
    - kubectl logs deploy/nats --tail=5
    - kubectl describe deployment nats
    - kubectl describe networkpolicy nats-ingress
  causes:
    - entity: shop/Deployment/nats
      reasoning: Its new revision demands a token, and no client has ever sent one.
      quotes: [$(CLIENT_TOKEN), Authorization Violation]
  ruled_out:
    - entity: shop/NetworkPolicy/nats-ingress
      reasoning: It admits the orders tier, and the clients do reach the server.
      quotes: ['PodSelector: tier=orders']
steps:
  history:
    - {patch: shop/Secret/partner-feed, set: {metadata: {labels: {team: orders}}}}
  faults:
    - container: shop/Deployment/nats
      set:
        command: [nats-server, --auth, $(CLIENT_TOKEN)]
        env: [{name: CLIENT_TOKEN, valueFrom: {secretKeyRef: {name: partner-feed, key: token}}}]
  decoys:
    - {container: shop/Deployment/email, set: {image: 'registry.shop.internal/email:2.4.1'}}
    - create: shop/NetworkPolicy/nats-ingress
      set:
        spec:
          podSelector: {matchLabels: {app: nats}}
          ingress: [{from: [{podSelector: {matchLabels: {tier: orders}}}], ports: [{port: 4222}]}]
    - {container: shop/Deployment/checkout, set: {image: 'registry.shop.internal/checkout:2.4.1'}}
