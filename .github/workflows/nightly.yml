name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    container:
      image: mambaorg/micromamba:debian12-slim
      options: --user root
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v7
      - run: ./dev toolchain
      - run: >-
          ./dev fuzz --seed ${{ github.run_id }} --shard ${{ matrix.shard }}/4 --time 30m
          --controller both --corpus findings --junit findings/junit.xml
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: findings-${{ matrix.shard }}
          path: findings
