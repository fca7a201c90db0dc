apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 4
spec:
  replicas: 2
status:
  observedGeneration: 4
  phase: Running
  readyReplicas: 2
