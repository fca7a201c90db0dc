apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
spec:
  replicas: 2
status:
  phase: Running
