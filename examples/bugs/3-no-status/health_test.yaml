# A crash on a new resource
# A resource has no `status` until its controller writes one. Reading into it is an error.
# `obj.status or {}` stands in for the status until there is one.
tests:
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Progressing
      message: Not running
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Healthy
      message: Running
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: Failed
