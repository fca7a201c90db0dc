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
      message: Waiting for 1 of 2 parts
