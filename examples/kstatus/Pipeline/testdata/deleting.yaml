apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: dial
  namespace: shop
  generation: 1
  deletionTimestamp: "2026-01-15T12:00:00Z"
spec:
  size: 2
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "True"
