split: test
difficulty: hard
family: data
mechanism: consumer-takes-anothers-messages
key: [[shop/Deployment/order-export]]
victims: []
decoys: [shop/Deployment/order-archive, shop/Deployment/email, shop/NetworkPolicy/nats-ingress]
alerts:
  expected: [OrdersUnconfirmed/email]
  possible: ['*/email']
investigation:
  commands:
    - grep -c 'process orders 200' /var/log/email/*; grep -c exported /var/log/order-*/*
    - grep -H subscribed /var/log/order-export/*
    - grep -H subscribed /var/log/order-archive/*
  causes:
    - entity: shop/Deployment/order-export
      reasoning: Its pods joined email's queue group, so each order goes to one of them or to email, and not to both.
      quotes: [subscribed to orders in queue group email]
  ruled_out:
    - entity: shop/Deployment/order-archive
      reasoning: It has a group of its own, so it gets a copy of every order and takes none away.
      quotes: [subscribed to orders in queue group archive]
steps:
  faults:
    - run: shop/Deployment/order-export
      uses: [nats]
      replicas: 4
      command: [python3, -m, shop, order-feed]
      env: {DIRECTION: export, SUBJECT: orders, QUEUE_GROUP: email}
  decoys:
    - run: shop/Deployment/order-archive
      uses: [nats]
      command: [python3, -m, shop, order-feed]
      env: {DIRECTION: export, SUBJECT: orders, QUEUE_GROUP: archive}
    - {container: shop/Deployment/email, set: {image: 'registry.shop.internal/email:2.4.1'}}
    - create: shop/NetworkPolicy/nats-ingress
      set:
        spec: {podSelector: {matchLabels: {app: nats}}, ingress: [{from: [{podSelector: {}}], ports: [{port: 4222}]}]}
