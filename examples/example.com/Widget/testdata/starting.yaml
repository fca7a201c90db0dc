apiVersion: example.com/v1
kind: Widget
metadata:
  name: demo
  generation: 1
spec:
  replicas: 3
status:
  observedGeneration: 1
  conditions:
    - type: Scheduled
      status: "True"
      reason: Placed
    - type: Ready
      status: "False"
      reason: Starting
      message: 1 of 3 replicas is serving
