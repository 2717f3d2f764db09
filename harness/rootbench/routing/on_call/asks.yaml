# What an on-call engineer asks for. The expected tools are model-labelled.
- id: crash-log
  category: kubernetes
  prompt: >-
    Pod checkout-7d9f6c5b8-x2lqp in shop restarted a minute ago. What did the container print just before it died?
  expected_tools: [k8s_get_pod_logs]
- id: empty-node
  category: kubernetes
  prompt: >-
    worker-7 has a failing disk and is to be pulled in an hour. Get everything off it safely.
  expected_tools: [k8s_drain_node]
- id: hold-node
  category: kubernetes
  prompt: >-
    I don't trust worker-4. Keep new pods away from it, but leave what is running there alone.
  expected_tools: [k8s_cordon_node]
- id: latency-trend
  category: observability
  prompt: >-
    Give me the p99 of http_request_duration_seconds for the cart service, minute by minute, over the last six
    hours.
  expected_tools: [metrics_query_range]
- id: slow-request
  category: observability
  prompt: >-
    Support sent me the id of a request that took 9 s: 4bf92f3577b34da6a3ce929d0e0e4736. Which hop ate the time?
  expected_tools: [traces_get]
- id: hot-function
  category: observability
  prompt: >-
    The ads service has been pinned at its CPU limit since noon. Which functions are burning it?
  expected_tools: [profiles_get_flamegraph]
- id: room-to-ship
  category: observability
  prompt: >-
    Has the search service used up its allowance of failures for this month, or is there room for a risky release?
  expected_tools: [slo_get_budget]
- id: what-changed
  category: change
  prompt: >-
    Checkout began failing in production at 14:05. Did anyone release it, or flip a toggle, in the hour before?
  expected_tools: [deploy_list_releases, flags_list_changes]
- id: undo-release
  category: change
  prompt: >-
    The payment release from ten minutes ago is bad. Put production back on the previous one, and stop anyone from
    shipping anything else until I say so.
  expected_tools: [deploy_rollback, deploy_set_freeze]
- id: kill-switch
  category: change
  prompt: >-
    Switch joint-ranking off for everybody in production, now.
  expected_tools: [flags_set]
- id: stuck-writes
  category: data
  prompt: >-
    Updates to the stock table in the shop database just hang. Who is holding them up?
  expected_tools: [db_list_locks]
- id: stale-reads
  category: data
  prompt: >-
    Customers place an order and don't see it in their history for a minute. History is read from the standbys of
    the orders-pg cluster. How far behind are they?
  expected_tools: [db_get_replication_lag]
- id: late-emails
  category: data
  prompt: >-
    Receipts arrive an hour late. How big is the backlog of the email-sender group, and what has it given up on and
    put in receipts-dlq?
  expected_tools: [queue_get_consumer_lag, queue_peek_dead_letters]
- id: browser-warning
  category: network
  prompt: >-
    Browsers warn that api.example.com is not secure. Has something run out?
  expected_tools: [tls_check_certificate]
- id: is-it-them
  category: network
  prompt: >-
    Everything in eu-west-1 is flaky at once. Has our cloud vendor admitted to a problem there?
  expected_tools: [cloud_get_provider_health]
- id: wake-them
  category: response
  prompt: >-
    The primary database is down and it is 3 a.m. Wake up the storage team.
  expected_tools: [pager_page_team]
- id: take-the-page
  category: response
  prompt: >-
    I'm on incident P-4821, so don't let it go to my backup. And mute DiskFillingUp for worker-7 for two hours while
    I work.
  expected_tools: [pager_acknowledge, alerts_create_silence]
- id: tell-everyone
  category: response
  prompt: >-
    Tell customers that checkout is degraded and we are investigating, and say the same in #incidents.
  expected_tools: [status_page_post, chat_post_message]
- id: first-steps
  category: knowledge
  prompt: >-
    QueueDepthHigh just paged me, and I have never seen it. What am I supposed to do, and has it caused an outage
    before?
  expected_tools: [runbooks_find, postmortems_search]
- id: whose-is-it
  category: knowledge
  prompt: >-
    Something called fx-rates is throwing errors. Which team owns it?
  expected_tools: [catalog_get_service]
