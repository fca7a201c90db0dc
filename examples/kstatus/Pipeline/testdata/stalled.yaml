apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: dial
  namespace: shop
  generation: 1
spec:
  size: 2
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "False"
    - type: Stalled
      status: "True"
      message: No part of size 2 exists
