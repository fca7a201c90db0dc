# A Widget starts, and then gets a new image. From: kubectl get widget demo --watch -o yaml
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 1
  name: demo
  namespace: shop
  resourceVersion: "7001"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.1
  replicas: 3
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 1
  name: demo
  namespace: shop
  resourceVersion: "7004"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.1
  replicas: 3
status:
  conditions:
  - message: 0 of 3 replicas are serving
    reason: Starting
    status: "False"
    type: Ready
  - reason: ScalingUp
    status: "True"
    type: Progressing
  observedGeneration: 1
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 1
  name: demo
  namespace: shop
  resourceVersion: "7019"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.1
  replicas: 3
status:
  conditions:
  - message: 2 of 3 replicas are serving
    reason: Starting
    status: "False"
    type: Ready
  - reason: ScalingUp
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 2
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 1
  name: demo
  namespace: shop
  resourceVersion: "7023"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.1
  replicas: 3
status:
  conditions:
  - message: 3 of 3 replicas are serving
    reason: Available
    status: "True"
    type: Ready
  - reason: RolledOut
    status: "False"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 3
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 2
  name: demo
  namespace: shop
  resourceVersion: "7350"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.2
  replicas: 3
status:
  conditions:
  - message: 3 of 3 replicas are serving
    reason: Available
    status: "True"
    type: Ready
  - reason: RolledOut
    status: "False"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 3
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 2
  name: demo
  namespace: shop
  resourceVersion: "7352"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.2
  replicas: 3
status:
  conditions:
  - message: 3 of 3 replicas are serving
    reason: Available
    status: "True"
    type: Ready
  - reason: ReplacingPods
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 3
---
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 2
  name: demo
  namespace: shop
  resourceVersion: "7398"
  uid: 0b6f6d52-41c7-4d0e-8a55-7d1f3c2e9a10
spec:
  image: shop/widget:1.2
  replicas: 3
status:
  conditions:
  - message: 3 of 3 replicas are serving
    reason: Available
    status: "True"
    type: Ready
  - reason: RolledOut
    status: "False"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 3
