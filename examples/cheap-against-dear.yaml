# A cheap model in a constrained loop, against a dear one in a bare loop, with two baselines for scale.
models:
  - name: anthropic/claude-haiku-4-5
    design: {whitelist: readonly, evidence: exclusion, briefing: triage}
  - name: anthropic/claude-opus-4-7
    design: {whitelist: open, reasoning_effort: high}
agents: [rules, last-change-before-onset]
budget: 100
