# A rollout, by its replicas and its conditions.
tests:
  - inputPath: testdata/available.yaml
    healthStatus:
      status: Current
      message: "Deployment is available. Replicas: 3"
  - inputPath: testdata/spec-changed.yaml
    healthStatus:
      status: InProgress
      message: Deployment generation is 2, but latest observed generation is 1
  - inputPath: testdata/rolling-out.yaml
    healthStatus:
      status: InProgress
      message: "Updated: 1/3"
  - inputPath: testdata/past-deadline.yaml
    healthStatus:
      status: Failed
      message: Progress deadline exceeded
