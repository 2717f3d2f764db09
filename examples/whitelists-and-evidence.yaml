# Does a narrow shell, or a demand for evidence, make a model more precise? Nine arms.
#
#   rootbench run examples/whitelists-and-evidence.yaml --dry-run
model: anthropic/claude-haiku-4-5
whitelist: [strict, readonly, open]
evidence: [none, cited, exclusion]
budget: 100
