apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop.git
    path: deploy
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
status:
  health:
    status: Progressing
  sync:
    status: OutOfSync
  operationState:
    phase: Running
    message: waiting for healthy state of example.com/Database/orders
  resources:
    - group: example.com
      version: v1
      kind: Database
      namespace: shop
      name: orders
      status: Synced
      health:
        status: Progressing
        message: Waiting for the database
    - group: apps
      version: v1
      kind: Deployment
      namespace: shop
      name: web
      status: OutOfSync
      syncWave: 1
