name: redstep
on: [push, pull_request]
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    container: debian:forky
    steps:
      - name: Install the toolchain
        run: |
          apt-get update && apt-get install -y ca-certificates git g++ pipx
          pipx install --global cmake
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: OWNER/redstep # Wherever you got redstep from.
          path: redstep
      # Build your engine and its adapter here.
      - run: >-
          redstep/dev fuzz --engine exec:./my-adapter --seed ${{ github.sha }} --time 5m
          --corpus findings --junit findings/junit.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: findings
