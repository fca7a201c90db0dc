apiVersion: example.com/v1
kind: Widget
metadata:
  name: demo
  generation: 1
spec:
  replicas: 3
status:
  readyReplicas: 3
