# A small shop with a credential in every place. The test puts a random value in place of each name in guillemets.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Secret
metadata: {name: db-credentials, namespace: shop}
stringData: {username: orders_app, password: «SECRET», blob: «BLOB»}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ads-flags
  namespace: shop
  annotations: {example.com/api-token: «ANNOTATION», example.com/note: copied «BLOB» by hand}
data:
  maxTokens: "4096"
  smtp_password: «KEY»
  app.yaml: |
    token_bucket_size: 5
    db:
      password: «YAML»
  app.json: '{"retries": 3, "auth": {"apiKey": "«JSON»"}}'
  app.properties: |
    pool.size=8
    db.password=«PROPERTIES»
  upstream: amqp://app:«URL»@broker:5672/
  server.pem: |
    -----BEGIN PRIVATE KEY-----
    «PEM»
    -----END PRIVATE KEY-----
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ads, namespace: shop}
spec:
  selector: {matchLabels: {app: ads}}
  template:
    metadata: {labels: {app: ads}}
    spec:
      volumes: [{name: scratch, emptyDir: {}}]
      initContainers:
        - {name: migrate, image: "lab.local/base:1", command: [sh, -c, "echo migrated with token=«INIT»"]}
      containers:
        - name: app
          image: lab.local/base:1
          volumeMounts: [{name: scratch, mountPath: /scratch}]
          env:
            - {name: API_TOKEN, value: «ENV»}
            - {name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}
          command:
            - sh
            - -c
            - |
              if mkdir /scratch/ran 2>/dev/null; then echo "first run saw $DB_PASSWORD"; exit 1; fi
              echo 'password authentication failed for user "orders_app"'
              printf '\ttrace 4bf92f3577b34da6a3ce929d0e0e4736 é\n\n'
              echo "plain $API_TOKEN"
              printf 'app:%s' "$DB_PASSWORD" | base64
              echo "Authorization: Bearer $(echo «REVERSED» | tac -r -s . | tr -d '\n')"
              exec sleep 600
          args: [app, --client-secret, «ARGUMENT»]
---
apiVersion: v1
kind: Event
metadata: {name: ads.login, namespace: shop}
involvedObject: {apiVersion: apps/v1, kind: Deployment, name: ads, namespace: shop}
reason: LoginFailed
message: cannot reach postgres://app:«EVENT»@db/shop with «SECRET»
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - {name: v1, served: true, storage: true, schema: &open {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    - {name: v1beta1, served: true, storage: false, schema: *open}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: viewer, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: viewer, namespace: shop}
rules: [{apiGroups: ["", apps], resources: [pods, configmaps, deployments, replicasets], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: viewer, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: viewer}
subjects: [{kind: ServiceAccount, name: viewer, namespace: shop}]
