- id: lexgen
  name: lexgen modules are current
  description: Fails if the module generated from a spec or a machine is missing, stale or edited.
  entry: lexgen generate --check --changed
  language: python
  files: \.(lexgen|py|xml|csv|tsv|kiss2?|jff)$|_native\.c$
