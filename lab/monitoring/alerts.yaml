groups:
  - name: services
    rules:
      - alert: HighErrorRate
        expr: |
          sum by (namespace, service_name) (rate(request_duration_seconds_count{status_code=~"5.."}[15s]))
            / sum by (namespace, service_name) (rate(request_duration_seconds_count[15s])) > 0.05
        for: 9s
        labels: {severity: critical}
        annotations:
          summary: More than 5% of requests fail
          description: "{{ $labels.service_name }} fails {{ $value | humanizePercentage }} of its requests."
      - alert: HighLatency
        expr: |
          histogram_quantile(0.9,
            sum by (namespace, service_name, le) (rate(request_duration_seconds_bucket[15s]))) > 0.6
        for: 9s
        labels: {severity: warning}
        annotations:
          summary: The 90th percentile of latency is above 600 ms
          description: "{{ $labels.service_name }} has a p90 latency of {{ $value | humanizeDuration }}."
      - alert: OrdersUnconfirmed
        expr: |
          (sum(rate(request_duration_seconds_count{service_name="email", status_code="200"}[15s])) or vector(0))
            / (sum(rate(request_duration_seconds_count{service_name="checkout", status_code="200"}[15s])) > 0.3) < 0.55
        for: 15s
        labels: {severity: warning, namespace: shop, service_name: email}
        annotations:
          summary: Many orders get no confirmation
          description: "{{ $value | humanizePercentage }} of the orders placed get a confirmation."
  - name: workloads
    rules:
      - alert: DeploymentUnavailable
        expr: kube_deployment_status_replicas_available == 0 and kube_deployment_spec_replicas > 0
        for: 21s
        labels: {severity: warning}
        annotations:
          summary: A Deployment has no available replica
          description: "{{ $labels.namespace }}/{{ $labels.deployment }} has no available replica."
      - alert: PodCrashLooping
        expr: |
          kube_pod_container_status_restarts_total >= 2
            and min_over_time(kube_pod_container_status_ready[20s]) == 0
        labels: {severity: warning}
        annotations:
          summary: A container keeps restarting
          description: "{{ $labels.namespace }}/{{ $labels.pod }} has restarted {{ $value }} times."
      - alert: CPUThrottlingHigh
        expr: |
          sum by (namespace, pod, container) (rate(container_cpu_cfs_throttled_periods_total[20s])) > 5
        for: 9s
        labels: {severity: info}
        annotations:
          summary: A container is held at its CPU limit more than half of the time
          description: "{{ $labels.namespace }}/{{ $labels.pod }} is being throttled."
  - name: cluster
    rules:
      - alert: NodeNotReady
        expr: kube_node_status_condition{condition="Ready", status="true"} == 0
        for: 9s
        labels: {severity: critical}
        annotations:
          summary: A node is not ready
          description: "{{ $labels.node }} is not ready."
      - alert: QuotaAlmostFull
        expr: kube_resourcequota{type="used"} / ignoring (type) kube_resourcequota{type="hard"} > 0.9
        labels: {severity: info}
        annotations:
          summary: A namespace has used more than 90% of a quota
          description: "{{ $labels.namespace }} uses {{ $value | humanizePercentage }} of its {{ $labels.resource }}."
