# A GitHub Actions workflow for a repository of checks. Set the variable HEALTHPAD_REPOSITORY to
# healthpad's Git URL, and HEALTHPAD_URL to the address of your playground.
name: Health checks

on: [pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      HEALTHPAD_REPOSITORY: ${{ vars.HEALTHPAD_REPOSITORY }}
      HEALTHPAD_URL: ${{ vars.HEALTHPAD_URL }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$HEALTHPAD_REPOSITORY" healthpad
      - run: healthpad lint .
      - run: healthpad test resource_customizations --coverage --link
