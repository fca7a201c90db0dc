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
      status: "True"
      message: All 3 replicas are serving
