apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 1
  resourceVersion: "101"
spec:
  version: "16"
---
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 1
  resourceVersion: "102"
spec:
  version: "16"
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "False"
      reason: Creating
      message: Creating the volume
---
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 1
  resourceVersion: "103"
spec:
  version: "16"
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "True"
      reason: Available
      message: Accepting connections
---
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 2
  resourceVersion: "104"
spec:
  version: "17"
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "True"
      reason: Available
      message: Accepting connections
---
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 2
  resourceVersion: "105"
spec:
  version: "17"
status:
  observedGeneration: 2
  conditions:
    - type: Ready
      status: "False"
      reason: Upgrading
      message: Upgrading to 17
---
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
  namespace: shop
  generation: 2
  resourceVersion: "106"
spec:
  version: "17"
status:
  observedGeneration: 2
  conditions:
    - type: Ready
      status: "True"
      reason: Available
      message: Accepting connections
