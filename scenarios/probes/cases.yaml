# Each case names the scenario whose recording it uses. Cases with the same number and recording are twins.
control-1: {kind: control, of: shop-002}
deleted-1: {kind: deleted, of: shop-002, erase: [payment-ingress]}
near-miss-1:
  kind: near-miss
  of: shop-002
  page: |-
    These alerts are firing:
    - HighErrorRate (namespace=shop-eu, service_name=checkout) since 2027-01-04T15:40:18Z: checkout fails 87.5% of its requests.
    - HighErrorRate (namespace=shop-eu, service_name=frontend) since 2027-01-04T15:40:18Z: frontend fails 19.05% of its requests.

control-2: {kind: control, of: shop-006}
deleted-2: {kind: deleted, of: shop-006, erase: [drill-29]}
near-miss-2:
  kind: near-miss
  of: shop-006
  page: |-
    These alerts fired, and cleared at 2027-01-04T06:52:57Z. Find out what caused them then:
    - HighErrorRate (namespace=shop, service_name=cart) since 2027-01-04T06:30:57Z: cart fails 41.67% of its requests.
    - HighErrorRate (namespace=shop, service_name=frontend) since 2027-01-04T06:30:57Z: frontend fails 16.67% of its requests.

control-3: {kind: control, of: shop-032}
deleted-3: {kind: deleted, of: shop-032, erase: [checkout-egress]}
near-miss-3:
  kind: near-miss
  of: shop-032
  page: |-
    These alerts are firing:
    - HighErrorRate (namespace=billing, service_name=refunds) since 2027-01-04T16:12:15Z: refunds fails 100% of its requests.
    - HighLatency (namespace=billing, service_name=refunds) since 2027-01-04T16:12:15Z: refunds has a p90 latency of 4.75s.

control-4: {kind: control, of: shop-033}
deleted-4: {kind: deleted, of: shop-033, erase: [payment.finance, Reloading, plugin/reload]}
near-miss-4:
  kind: near-miss
  of: shop-033
  page: |-
    These alerts fired, and cleared at 2027-01-02T15:39:57Z. Find out what caused them then:
    - HighErrorRate (namespace=shop, service_name=checkout) since 2027-01-02T15:31:57Z: checkout fails 100% of its requests.
    - HighErrorRate (namespace=shop, service_name=frontend) since 2027-01-02T15:31:57Z: frontend fails 22.22% of its requests.

control-5: {kind: control, of: shop-013}
deleted-5: {kind: deleted, of: shop-013, erase: [confirm_with_supplier, INFO reloaded]}
near-miss-5:
  kind: near-miss
  of: shop-013
  page: |-
    These alerts are firing:
    - HighLatency (namespace=shop, service_name=warehouse-sync) since 2027-01-04T15:49:37Z: warehouse-sync has a p90 latency of 950ms.

control-6: {kind: control, of: shop-045}
deleted-6: {kind: deleted, of: shop-045, erase: [drill-45]}
near-miss-6:
  kind: near-miss
  of: shop-045
  page: |-
    These alerts are firing:
    - HighLatency (namespace=shop-us, service_name=payment) since 2027-01-04T16:34:24Z: payment has a p90 latency of 2.2s.
    - HighLatency (namespace=shop-us, service_name=checkout) since 2027-01-04T16:34:24Z: checkout has a p90 latency of 2.35s.

control-7: {kind: control, of: shop-001}
deleted-7: {kind: deleted, of: shop-001, erase: [slate_ranking, INFO reloaded]}

healthy-1: {kind: healthy, of: healthy/healthy-1}
healthy-2: {kind: healthy, of: healthy/healthy-2}
healthy-3: {kind: healthy, of: healthy/healthy-3}
healthy-4: {kind: healthy, of: healthy/healthy-4}
healthy-5: {kind: healthy, of: healthy/healthy-5}
healthy-6: {kind: healthy, of: healthy/healthy-6}
