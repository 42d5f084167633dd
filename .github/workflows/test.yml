name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: mambaorg/micromamba:debian12-slim
      options: --user root
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v7
      - run: ./dev toolchain
      - run: git config --global --add safe.directory '*'
      - run: ./dev lint
      - run: ./dev test
