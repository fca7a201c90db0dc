# These run the healthpad command on your PATH.
- id: healthpad-lint
  name: healthpad lint
  description: Find mistakes in Argo CD health checks without running them
  entry: healthpad lint
  language: system
  files: (^|/)(health|action|discovery)\.lua$

- id: healthpad-lint-repository
  name: healthpad lint
  description: Find the checks in a GitOps repository, also in YAML, and the mistakes in them
  entry: healthpad lint .
  language: system
  files: \.(lua|ya?ml|json)$
  pass_filenames: false

- id: healthpad-test
  name: healthpad test
  description: Run the suites of Argo CD health checks. Set args to their folder.
  entry: healthpad test
  args: [.]
  language: system
  files: (\.lua|_test\.yaml|(^|/)testdata/.*)$
  pass_filenames: false
