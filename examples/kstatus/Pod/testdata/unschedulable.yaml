apiVersion: v1
kind: Pod
metadata:
  name: worker
  namespace: shop
  creationTimestamp: "2026-01-15T12:00:00Z"
status:
  phase: Pending
  conditions:
    - type: PodScheduled
      status: "False"
      reason: Unschedulable
