- id: passdown-check
  name: passdown check
  description: Check the agents' memory.
  entry: passdown check
  language: python
  pass_filenames: false
  always_run: true
