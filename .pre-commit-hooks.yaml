- id: lexgen
  name: lexgen modules are current
  description: Fails if the module generated from a spec is missing or stale.
  entry: lexgen generate --check
  language: python
  files: \.lexgen$
