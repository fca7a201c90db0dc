name: healthpad
description: Test and lint health checks, and sum up what a pull request changes in their verdicts
branding:
  icon: activity
  color: green

inputs:
  paths:
    description: The files and folders to lint and to compare, one a line
    default: .
  suites:
    description: The folders with suites to run, one a line. Empty if there are none
    default: .
  config:
    description: The argocd-cm, Helm values or Flux files whose checks the suites test, one a line
  open-libs:
    description: Whether scripts in files of their own run with useOpenLibs
    default: "false"
  argocd:
    description: The release of Argo CD to answer as, such as 3.1
  playground:
    description: The address of the page that links open
  base:
    description: The commit to compare with. By default it is the pull request's base
  install:
    description: Whether to install the command. With false, the healthpad on PATH is used
    default: "true"
  download-from:
    description: The address of a folder with a release's files, such as a mirror

runs:
  using: composite
  steps:
    - if: inputs.install != 'false'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install"
      env:
        # It is empty for `uses: ./`.
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
        INPUT_DOWNLOAD_FROM: ${{ inputs.download-from }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SUITES: ${{ inputs.suites }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OPEN_LIBS: ${{ inputs.open-libs }}
        INPUT_ARGOCD: ${{ inputs.argocd }}
        INPUT_PLAYGROUND: ${{ inputs.playground }}
        INPUT_BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
