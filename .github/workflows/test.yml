name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container: debian:forky
    steps:
      - name: Install the toolchain
        run: |
          apt-get update && apt-get install -y ca-certificates git g++ python3.15-venv pipx
          pipx install --global cmake
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - run: ./dev lint
      - run: ./dev test
