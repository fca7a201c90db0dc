# The first condition wins
# Conditions have no order. With `Ready` listed before `Stalled`, a failed update is Healthy.
# The script now indexes the conditions by type, and asks for `Stalled` first.
tests:
  - inputPath: testdata/ready-first.yaml
    healthStatus:
      status: Degraded
      message: The image gadget:2.0 was not found
  - inputPath: testdata/stalled-first.yaml
    healthStatus:
      status: Degraded
      message: The image gadget:2.0 was not found
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: All 3 replicas are serving
  - inputPath: testdata/starting.yaml
    healthStatus:
      status: Progressing
      message: Not ready
  - inputPath: testdata/spec-changed.yaml
    healthStatus:
      status: Progressing
      message: Not seen yet
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Progressing
      message: Not seen yet
