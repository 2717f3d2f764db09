split: test
difficulty: hard
family: load
mechanism: crawler-uses-up-a-rate-limit
key: [[shop/CronJob/link-check]]
victims: [shop/Deployment/gateway]
decoys: [shop/CronJob/uptime-check, shop/ConfigMap/gateway-config, shop/Deployment/frontend]
alerts:
  expected: [HighErrorRate/gateway]
investigation:
  commands:
    - kubectl logs deploy/gateway | grep limiting | tail -n 3
    - grep -hv limiting /var/log/gateway/* | grep -o 'POST /[a-z]*' | sort | uniq -c
    - kubectl describe cronjob link-check
    - kubectl describe cronjob uptime-check
  causes:
    - entity: shop/CronJob/link-check
      reasoning: >-
        Its Job sends the gateway several times what the shared rate limit allows, so most customers are turned
        away.
      quotes: ['http://gateway:8080/sitemap', limiting requests]
  ruled_out:
    - entity: shop/CronJob/uptime-check
      reasoning: It sends one request at a time, with pauses.
      quotes: ['http://gateway:8080/status']
steps:
  faults:
    - run: shop/CronJob/link-check
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'http://gateway:8080/sitemap', WORKERS: '4', PAUSE_SECONDS: '0.08'}
  decoys:
    - run: shop/CronJob/uptime-check
      command: [python3, -m, shop, batch-client]
      env: {TARGET: 'http://gateway:8080/status', WORKERS: '1', PAUSE_SECONDS: '2'}
    - {edit: shop/ConfigMap/gateway-config, old: burst=10, new: burst=12}
    - {container: shop/Deployment/frontend, set: {image: 'registry.shop.internal/frontend:2.4.1'}}
