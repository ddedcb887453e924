name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  cpu:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Lint and tests
            steps: deps format scripts warnings rooms test sanitize fuzz tidy hip aarch64
          - name: Regression gate
            steps: deps gate
    steps:
      # Without git, the checkout is an archive with no history.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the gate builds an earlier commit
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run ${{ matrix.steps }}

  # Runs if the repository's variable GPU_RUNNER holds the label of a runner with a GPU, on which
  # `.ci/run deps` has been run; an NVIDIA one also needs nvcc. For one of AMD's, set the variable
  # GPU_BACKEND to hip. The job fails if the GPU is missing. Pull requests stay off that machine.
  gpu:
    name: Tests and timing on a GPU
    if: vars.GPU_RUNNER != '' && github.event_name == 'push'
    runs-on: ${{ vars.GPU_RUNNER }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: .ci/run gpu
        env:
          SIGMAKIN_TEST_BACKEND: ${{ vars.GPU_BACKEND || 'cuda' }}
