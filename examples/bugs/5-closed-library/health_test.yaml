# Passes its tests, fails in the cluster
# Argo CD's test runner has the `string` library. A script in argocd-cm does not.
# `..` builds the message, and needs no library.
tests:
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: 3 of 3 are ready
  - inputPath: testdata/starting.yaml
    healthStatus:
      status: Progressing
      message: 1 of 3 are ready
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Progressing
      message: 0 of 3 are ready
