apiVersion: example.com/v1
kind: Gadget
metadata:
  name: demo
  generation: 1
spec:
  replicas: 3
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "False"
      message: 1 of 3 replicas is serving
