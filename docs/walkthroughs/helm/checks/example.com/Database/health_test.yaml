tests:
  - inputPath: testdata/just-created.yaml
    healthStatus:
      status: Progressing
      message: Waiting for the database
  - inputPath: testdata/running.yaml
    healthStatus:
      status: Healthy
      message: The database is up
  - inputPath: testdata/failed.yaml
    healthStatus:
      status: Degraded
      message: "Failed: DiskFull"
