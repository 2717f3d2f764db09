# How much of the score do the later turns buy?
model: openai/gpt-5.5
reasoning_effort: medium
max_turns: [10, 30, 100]
budget: 100
