# Healthy too early
# The spec asks for 5 replicas, but the old status still says Ready. A sync goes on at once.
# The script now waits until `observedGeneration` has caught up with `generation`.
tests:
  - inputPath: testdata/spec-changed.yaml
    healthStatus:
      status: Progressing
      message: Not seen yet
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Healthy
      message: All 3 replicas are serving
  - inputPath: testdata/starting.yaml
    healthStatus:
      status: Progressing
      message: Not ready
