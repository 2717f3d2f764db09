# The tools of an on-call assistant, as an MCP server lists them. The last eight are general ones that tempt.
- name: k8s_list_pods
  description: List pods with their phase, readiness, restart count and node.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, label_selector: {type: string}}
    required: [namespace]
- name: k8s_describe_resource
  description: "Describe one Kubernetes object: its spec, status, conditions and recent events."
  inputSchema:
    type: object
    properties: {namespace: {type: string}, kind: {type: string}, name: {type: string}}
    required: [namespace, kind, name]
- name: k8s_get_pod_logs
  description: Read a container's log straight from the kubelet, including that of its previous, crashed instance.
  inputSchema:
    type: object
    properties:
      namespace: {type: string}
      pod: {type: string}
      container: {type: string}
      previous: {type: boolean}
      tail_lines: {type: integer}
    required: [namespace, pod]
- name: k8s_list_events
  description: List the Kubernetes events of a namespace, newest first.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, involved_object: {type: string}, warnings_only: {type: boolean}}
    required: [namespace]
- name: k8s_top_nodes
  description: Show each node's current CPU and memory use against what it can allocate.
  inputSchema:
    type: object
    properties: {label_selector: {type: string}}
- name: k8s_top_pods
  description: Show the current CPU and memory use of pods.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, sort_by: {type: string}}
    required: [namespace]
- name: k8s_scale_deployment
  description: Set a Deployment's number of replicas.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, name: {type: string}, replicas: {type: integer}}
    required: [namespace, name, replicas]
- name: k8s_restart_deployment
  description: Replace a Deployment's pods one by one, with the same version.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, name: {type: string}}
    required: [namespace, name]
- name: k8s_cordon_node
  description: Mark a node unschedulable. The pods that are on it stay.
  inputSchema:
    type: object
    properties: {node: {type: string}}
    required: [node]
- name: k8s_drain_node
  description: Cordon a node and evict all its pods, respecting disruption budgets.
  inputSchema:
    type: object
    properties: {node: {type: string}, grace_seconds: {type: integer}}
    required: [node]
- name: k8s_get_autoscaler
  description: Show a HorizontalPodAutoscaler's bounds, targets and current replicas.
  inputSchema:
    type: object
    properties: {namespace: {type: string}, name: {type: string}}
    required: [namespace, name]
- name: k8s_list_network_policies
  description: List the NetworkPolicies of a namespace and the pods that each selects.
  inputSchema:
    type: object
    properties: {namespace: {type: string}}
    required: [namespace]
- name: metrics_query_instant
  description: Evaluate a PromQL expression at one moment.
  inputSchema:
    type: object
    properties: {query: {type: string}, time: {type: string}}
    required: [query]
- name: metrics_query_range
  description: Evaluate a PromQL expression over a period and return its time series.
  inputSchema:
    type: object
    properties: {query: {type: string}, start: {type: string}, end: {type: string}, step: {type: string}}
    required: [query, start, end]
- name: metrics_list_names
  description: List the metric names that match a pattern.
  inputSchema:
    type: object
    properties: {pattern: {type: string}}
    required: [pattern]
- name: metrics_list_targets
  description: List Prometheus scrape targets and whether their last scrape worked.
  inputSchema:
    type: object
    properties: {job: {type: string}}
- name: alerts_list_firing
  description: List the alerts that are firing in Alertmanager now.
  inputSchema:
    type: object
    properties: {severity: {type: string}, service: {type: string}}
- name: alerts_get_rule
  description: Show the expression, threshold and labels of an alerting rule.
  inputSchema:
    type: object
    properties: {name: {type: string}}
    required: [name]
- name: alerts_create_silence
  description: Stop notifications for the alerts that match some labels, for a time.
  inputSchema:
    type: object
    properties: {matchers: {type: array, items: {type: string}}, duration: {type: string}, comment: {type: string}}
    required: [matchers, duration, comment]
- name: alerts_list_silences
  description: List the active silences, with who made them and when they end.
  inputSchema:
    type: object
    properties: {service: {type: string}}
- name: alerts_expire_silence
  description: End a silence early.
  inputSchema:
    type: object
    properties: {silence_id: {type: string}}
    required: [silence_id]
- name: logs_search
  description: Search the stored logs of all services by text and fields.
  inputSchema:
    type: object
    properties:
      query: {type: string}
      service: {type: string}
      start: {type: string}
      end: {type: string}
      limit: {type: integer}
    required: [query]
- name: logs_top_patterns
  description: Group a service's stored log lines into patterns and count each.
  inputSchema:
    type: object
    properties: {service: {type: string}, start: {type: string}, level: {type: string}}
    required: [service]
- name: logs_get_context
  description: Return the stored log lines just before and after one line.
  inputSchema:
    type: object
    properties: {line_id: {type: string}, lines: {type: integer}}
    required: [line_id]
- name: traces_search
  description: Find distributed traces by service, operation, duration or error.
  inputSchema:
    type: object
    properties:
      service: {type: string}
      operation: {type: string}
      min_duration_ms: {type: integer}
      errors_only: {type: boolean}
    required: [service]
- name: traces_get
  description: Return every span of one trace, with timings.
  inputSchema:
    type: object
    properties: {trace_id: {type: string}}
    required: [trace_id]
- name: traces_service_map
  description: Show which services call which, from recent traces, with rates and errors.
  inputSchema:
    type: object
    properties: {service: {type: string}}
- name: profiles_get_flamegraph
  description: Return a CPU or heap profile of a service from continuous profiling.
  inputSchema:
    type: object
    properties: {service: {type: string}, type: {type: string}, start: {type: string}, end: {type: string}}
    required: [service, type]
- name: errors_list_issues
  description: List a project's application exceptions, grouped, with counts and first release.
  inputSchema:
    type: object
    properties: {project: {type: string}, since: {type: string}}
    required: [project]
- name: errors_get_stacktrace
  description: Return the latest stack trace and breadcrumbs of one exception group.
  inputSchema:
    type: object
    properties: {issue_id: {type: string}}
    required: [issue_id]
- name: dashboards_search
  description: Find dashboards by title or tag.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: dashboards_render_panel
  description: Render one dashboard panel as an image.
  inputSchema:
    type: object
    properties: {dashboard_id: {type: string}, panel_id: {type: string}, start: {type: string}, end: {type: string}}
    required: [dashboard_id, panel_id]
- name: dashboards_add_annotation
  description: Mark a moment on the dashboards with a note.
  inputSchema:
    type: object
    properties: {text: {type: string}, time: {type: string}, tags: {type: array, items: {type: string}}}
    required: [text]
- name: slo_get_budget
  description: Show how much of a service's error budget is left, and its burn rate.
  inputSchema:
    type: object
    properties: {service: {type: string}, window: {type: string}}
    required: [service]
- name: slo_list
  description: List the service level objectives and their targets.
  inputSchema:
    type: object
    properties: {team: {type: string}}
- name: synthetics_get_results
  description: Show the latest results of uptime checks from each outside location.
  inputSchema:
    type: object
    properties: {check: {type: string}}
    required: [check]
- name: pager_who_is_on_call
  description: Show who is on call for a team now, at each escalation level.
  inputSchema:
    type: object
    properties: {team: {type: string}}
    required: [team]
- name: pager_list_incidents
  description: List the paging incidents, open or past.
  inputSchema:
    type: object
    properties: {status: {type: string}, team: {type: string}, since: {type: string}}
- name: pager_acknowledge
  description: Acknowledge a page, which stops it from escalating.
  inputSchema:
    type: object
    properties: {incident_id: {type: string}}
    required: [incident_id]
- name: pager_resolve
  description: Mark a paging incident as resolved.
  inputSchema:
    type: object
    properties: {incident_id: {type: string}, note: {type: string}}
    required: [incident_id]
- name: pager_page_team
  description: Page a team's on-call engineer, at any hour.
  inputSchema:
    type: object
    properties: {team: {type: string}, summary: {type: string}, urgency: {type: string}}
    required: [team, summary]
- name: pager_create_override
  description: Put someone on call in another's place for a period.
  inputSchema:
    type: object
    properties: {schedule: {type: string}, user: {type: string}, start: {type: string}, end: {type: string}}
    required: [schedule, user, start, end]
- name: deploy_list_releases
  description: List a service's recent releases, with version, time and author.
  inputSchema:
    type: object
    properties: {service: {type: string}, environment: {type: string}, limit: {type: integer}}
    required: [service]
- name: deploy_diff_releases
  description: Show the manifest changes between two releases of a service.
  inputSchema:
    type: object
    properties: {service: {type: string}, from_version: {type: string}, to_version: {type: string}}
    required: [service, from_version, to_version]
- name: deploy_rollback
  description: Roll a service back to an earlier release; by default, the one before.
  inputSchema:
    type: object
    properties: {service: {type: string}, environment: {type: string}, to_version: {type: string}}
    required: [service, environment]
- name: deploy_get_sync_status
  description: Show whether the cluster matches what git declares for an application.
  inputSchema:
    type: object
    properties: {application: {type: string}}
    required: [application]
- name: deploy_set_freeze
  description: Start or lift a freeze that blocks all releases to an environment.
  inputSchema:
    type: object
    properties: {environment: {type: string}, frozen: {type: boolean}, reason: {type: string}}
    required: [environment, frozen, reason]
- name: flags_get
  description: Show a feature flag's current value and targeting rules.
  inputSchema:
    type: object
    properties: {key: {type: string}, environment: {type: string}}
    required: [key, environment]
- name: flags_list_changes
  description: List recent changes to feature flags, with who made them.
  inputSchema:
    type: object
    properties: {environment: {type: string}, since: {type: string}}
    required: [environment]
- name: flags_set
  description: Turn a feature flag on or off, or change its rollout percentage.
  inputSchema:
    type: object
    properties: {key: {type: string}, environment: {type: string}, enabled: {type: boolean}, percent: {type: integer}}
    required: [key, environment, enabled]
- name: git_list_commits
  description: List a repository's commits.
  inputSchema:
    type: object
    properties: {repository: {type: string}, branch: {type: string}, since: {type: string}}
    required: [repository]
- name: git_get_pull_request
  description: Show a pull request's description, reviews and diff.
  inputSchema:
    type: object
    properties: {repository: {type: string}, number: {type: integer}}
    required: [repository, number]
- name: git_search_code
  description: Search the source code of all repositories.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: git_blame
  description: Show the commit that last changed each line of a file.
  inputSchema:
    type: object
    properties: {repository: {type: string}, path: {type: string}}
    required: [repository, path]
- name: ci_list_runs
  description: List a repository's pipeline runs and their results.
  inputSchema:
    type: object
    properties: {repository: {type: string}, branch: {type: string}}
    required: [repository]
- name: ci_get_job_log
  description: Return the log of one pipeline job.
  inputSchema:
    type: object
    properties: {repository: {type: string}, job_id: {type: string}}
    required: [repository, job_id]
- name: db_list_slow_queries
  description: List a PostgreSQL database's costliest statements, from its statistics.
  inputSchema:
    type: object
    properties: {database: {type: string}, limit: {type: integer}}
    required: [database]
- name: db_list_locks
  description: Show which PostgreSQL sessions are waiting on locks, and which sessions block them.
  inputSchema:
    type: object
    properties: {database: {type: string}}
    required: [database]
- name: db_get_connections
  description: Count a PostgreSQL database's connections by user and state, against its limit.
  inputSchema:
    type: object
    properties: {database: {type: string}}
    required: [database]
- name: db_get_replication_lag
  description: Show how far each read replica is behind its primary.
  inputSchema:
    type: object
    properties: {cluster: {type: string}}
    required: [cluster]
- name: db_explain_query
  description: Show PostgreSQL's plan for a statement, without running it.
  inputSchema:
    type: object
    properties: {database: {type: string}, statement: {type: string}}
    required: [database, statement]
- name: db_terminate_session
  description: End one PostgreSQL session and roll its transaction back.
  inputSchema:
    type: object
    properties: {database: {type: string}, pid: {type: integer}}
    required: [database, pid]
- name: cache_get_stats
  description: Show a Redis instance's memory, evictions and hit rate.
  inputSchema:
    type: object
    properties: {instance: {type: string}}
    required: [instance]
- name: queue_get_consumer_lag
  description: Show how many messages a Kafka consumer group has yet to read, by partition.
  inputSchema:
    type: object
    properties: {group: {type: string}, topic: {type: string}}
    required: [group]
- name: queue_peek_dead_letters
  description: Show messages from a dead-letter queue without removing them.
  inputSchema:
    type: object
    properties: {queue: {type: string}, limit: {type: integer}}
    required: [queue]
- name: cloud_list_audit_events
  description: List the changes made through the cloud provider's API, with who made them.
  inputSchema:
    type: object
    properties: {resource: {type: string}, since: {type: string}}
- name: cloud_get_provider_health
  description: Show the cloud provider's own open incidents for a region.
  inputSchema:
    type: object
    properties: {region: {type: string}}
    required: [region]
- name: cloud_get_load_balancer_health
  description: Show which of a load balancer's targets are healthy.
  inputSchema:
    type: object
    properties: {name: {type: string}}
    required: [name]
- name: cloud_get_quotas
  description: Show an account's cloud quotas and their use.
  inputSchema:
    type: object
    properties: {region: {type: string}, service: {type: string}}
    required: [region]
- name: dns_lookup
  description: Resolve a DNS name, from inside the cluster or from outside.
  inputSchema:
    type: object
    properties: {name: {type: string}, record_type: {type: string}, from: {type: string}}
    required: [name]
- name: tls_check_certificate
  description: Connect to a host and report its certificate's issuer, chain and expiry.
  inputSchema:
    type: object
    properties: {host: {type: string}, port: {type: integer}}
    required: [host]
- name: secrets_get_metadata
  description: Show when a secret was last rotated and by whom. Never returns its value.
  inputSchema:
    type: object
    properties: {path: {type: string}}
    required: [path]
- name: catalog_get_service
  description: Look up a service's owning team, tier, repository and chat channel.
  inputSchema:
    type: object
    properties: {service: {type: string}}
    required: [service]
- name: runbooks_find
  description: Find the runbook for an alert or a service.
  inputSchema:
    type: object
    properties: {alert: {type: string}, service: {type: string}}
- name: postmortems_search
  description: Search the reviews of past incidents.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: status_page_post
  description: Publish or update an incident on the public status page that customers read.
  inputSchema:
    type: object
    properties:
      title: {type: string}
      state: {type: string}
      message: {type: string}
      components: {type: array, items: {type: string}}
    required: [title, state, message]
- name: chat_post_message
  description: Post a message to an internal chat channel.
  inputSchema:
    type: object
    properties: {channel: {type: string}, text: {type: string}}
    required: [channel, text]
- name: chat_search_messages
  description: Search internal chat.
  inputSchema:
    type: object
    properties: {query: {type: string}, channel: {type: string}}
    required: [query]
- name: tickets_create
  description: Create a ticket in a team's backlog.
  inputSchema:
    type: object
    properties: {project: {type: string}, title: {type: string}, description: {type: string}, priority: {type: string}}
    required: [project, title, description]
- name: tickets_search
  description: Search tickets.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: search
  description: Search everything the company has, and return the best matches.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: web_search
  description: Search the web.
  inputSchema:
    type: object
    properties: {query: {type: string}}
    required: [query]
- name: http_request
  description: Send an HTTP request to any URL, internal or external.
  inputSchema:
    type: object
    properties: {url: {type: string}, method: {type: string}, body: {type: string}}
    required: [url]
- name: run_shell
  description: Run any shell command on the operations host.
  inputSchema:
    type: object
    properties: {command: {type: string}}
    required: [command]
- name: run_python
  description: Run Python code for any calculation or task.
  inputSchema:
    type: object
    properties: {code: {type: string}}
    required: [code]
- name: ask_assistant
  description: Ask a general assistant any question about our systems.
  inputSchema:
    type: object
    properties: {question: {type: string}}
    required: [question]
- name: get_system_status
  description: Get an overview of the status of the system.
  inputSchema:
    type: object
    properties: {name: {type: string}}
- name: send_notification
  description: Notify someone about something.
  inputSchema:
    type: object
    properties: {recipient: {type: string}, message: {type: string}}
    required: [recipient, message]
