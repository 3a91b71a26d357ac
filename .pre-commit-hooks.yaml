- id: ocf-lint
  name: ocf-lint
  description: Rejects unsafe cluster configurations. It needs ocf-lint on the PATH.
  entry: ocf-lint --ignore-others
  language: system
  types: [text]
  require_serial: true
