# Copy to .github/workflows/, and set the repository variable OCFKIT_URL to where your copy of ocfkit lives.
name: ocf-lint
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ocfkit
      - run: git clone --depth 1 "$OCFKIT_URL" /opt/ocfkit && /opt/ocfkit/scripts/build ocf-lint
        env:
          OCFKIT_URL: ${{ vars.OCFKIT_URL }}
      - run: /opt/ocfkit/build/bin/ocf-lint --format github .
