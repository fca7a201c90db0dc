# A custom resource, of which only the standard conditions count.
tests:
  - inputPath: testdata/ready.yaml
    healthStatus:
      status: Current
      message: Resource is Ready
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Current
      message: Resource is current
  - inputPath: testdata/assembling.yaml
    healthStatus:
      status: InProgress
      message: Waiting for 1 of 2 parts
  - inputPath: testdata/stalled.yaml
    healthStatus:
      status: Failed
      message: No part of size 2 exists
  - inputPath: testdata/deleting.yaml
    healthStatus:
      status: Terminating
      message: Resource scheduled for deletion
