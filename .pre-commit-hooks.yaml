- id: ocf-lint
  name: ocf-lint
  description: Rejects unsafe cluster configurations. It needs ocf-lint on the PATH.
  entry: ocf-lint
  language: system
  files: '(\.crm|\.pcs|(^|/)cib[^/]*\.xml|(^|/)(resources|rules|groups)\.cfg|drbd-reactor[^/]*/.*\.toml)$'
  require_serial: true
