# Without a status there is nothing to wait for, so this is Current too early.
apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: dial
  namespace: shop
  generation: 1
spec:
  size: 2
