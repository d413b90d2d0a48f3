- id: dim-check
  name: dim check
  description: Refuse a commit that would make a memory stale.
  entry: dim check
  language: python
  additional_dependencies: [".[code]"]
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: dim-lint
  name: dim lint
  description: Refuse a commit that leaves a false statement in AGENTS.md or the like.
  entry: dim lint
  language: python
  additional_dependencies: [".[code]"]
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
