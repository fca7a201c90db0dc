# A Pod that has ended is Current, even if it failed.
tests:
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Current
      message: Pod is Ready
  - inputPath: testdata/crashing.yaml
    healthStatus:
      status: Failed
      message: "Containers in CrashLoop state: app"
  - inputPath: testdata/unschedulable.yaml
    now: "2026-01-15T12:01:00Z"
    healthStatus:
      status: Failed
      message: Pod could not be scheduled
  - inputPath: testdata/exited-with-error.yaml
    healthStatus:
      status: Current
      message: Pod has completed, but not successfully
