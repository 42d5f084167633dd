name: redstep
on: [push, pull_request]
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/redstep # Wherever you got redstep from.
          path: redstep
      # Build your engine and its adapter here.
      - run: >-
          redstep/dev fuzz --engine exec:./my-adapter --seed ${{ github.sha }} --time 5m
          --corpus findings --junit findings/junit.xml
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings
