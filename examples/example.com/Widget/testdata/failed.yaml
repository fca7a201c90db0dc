apiVersion: example.com/v1
kind: Widget
metadata:
  name: demo
  generation: 2
spec:
  replicas: 3
status:
  observedGeneration: 2
  conditions:
    - type: Ready
      status: "False"
      reason: Unavailable
      message: 0 of 3 replicas are serving
    - type: Stalled
      status: "True"
      reason: ImagePullFailed
      message: The image widget:2.0 was not found
