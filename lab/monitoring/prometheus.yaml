# Copied into the cluster's folder, beside its kubeconfig. Short intervals keep a recording short.
global: {scrape_interval: 3s, scrape_timeout: 3s, evaluation_interval: 3s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: services
    kubernetes_sd_configs: [{role: pod, kubeconfig_file: kubeconfig, namespaces: {names: [shop]}}]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_tier, __meta_kubernetes_pod_phase]
        regex: (web|browse|orders);Running
        action: keep
      - {source_labels: [__meta_kubernetes_pod_label_app], regex: gateway, action: drop}
      - {source_labels: [__meta_kubernetes_pod_label_app], target_label: service_name}
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: instance}
    metric_relabel_configs:
      - {source_labels: [__name__], regex: .*_created, action: drop}
  - job_name: edge
    static_configs: [{targets: ["127.0.0.1:9101"], labels: {service_name: gateway, namespace: shop}}]
    metric_relabel_configs:
      - {source_labels: [__name__], regex: .*_created, action: drop}
  - job_name: cadvisor
    scrape_interval: 5s
    scheme: https
    metrics_path: /metrics/cadvisor
    # The kubelets sign their own certificates, on a network that nothing else can reach.
    tls_config: {insecure_skip_verify: true}
    kubernetes_sd_configs: [{role: node, kubeconfig_file: kubeconfig}]
    relabel_configs:
      - {source_labels: [__meta_kubernetes_node_name], target_label: node}
    metric_relabel_configs:
      - source_labels: [__name__]
        regex: container_(cpu_usage_seconds_total|cpu_cfs_(throttled_)?periods_total|memory_working_set_bytes)
        action: keep
      - {source_labels: [container, id], regex: ".+;.*|;/", action: keep}
  - job_name: object-state
    honor_labels: true
    static_configs: [{targets: ["127.0.0.1:9100"]}]
