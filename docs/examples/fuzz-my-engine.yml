name: redstep
on: [push, pull_request]
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    container:
      image: mambaorg/micromamba:debian12-slim
      options: --user root
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: OWNER/redstep # Wherever you got redstep from.
          path: redstep
      - run: redstep/dev toolchain
      # Build your engine and its adapter here.
      - run: >-
          redstep/dev fuzz --engine exec:./my-adapter --seed ${{ github.sha }} --time 5m
          --corpus findings --junit findings/junit.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: findings
