apiVersion: v1
kind: Pod
metadata:
  name: worker
  namespace: shop
  creationTimestamp: "2026-01-15T12:00:00Z"
status:
  phase: Running
  conditions:
    - type: Ready
      status: "True"
