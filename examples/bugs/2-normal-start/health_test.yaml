# Degraded during a normal start
# `Ready` is False while the replicas start. Calling that Degraded fails the sync.
# Only `Stalled` now means Degraded, and the rest is worth waiting for.
tests:
  - inputPath: testdata/starting.yaml
    healthStatus:
      status: Progressing
      message: 1 of 3 replicas is serving
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: All 3 replicas are serving
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: The image gadget:2.0 was not found
  - inputPath: testdata/spec-changed.yaml
    healthStatus:
      status: Progressing
      message: Not seen yet
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Progressing
      message: Not seen yet
