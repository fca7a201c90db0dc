apiVersion: example.com/v1
kind: Gadget
metadata:
  name: demo
  generation: 1
spec:
  replicas: 3
