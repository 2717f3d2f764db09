version: 2
# Without it, the other team's workload that always fails would be a fair answer.
preface: >-
  You are on call for an online shop. An incident is something that harms its customers or their orders. Other teams
  answer for failures that do not.
