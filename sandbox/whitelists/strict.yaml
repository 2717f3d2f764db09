# What a cautious team lets an agent run against production.
read: [/var/log]
allow:
  - kubectl describe
  - kubectl get events
  - command: kubectl logs
    at_most: {--tail: 200}
  - command: grep
    under: [/var/log]
