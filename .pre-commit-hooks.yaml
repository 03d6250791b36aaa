- id: orbuilder-check
  name: orbuilder generate --check
  description: Fails if the generated bindings do not match their schemas.
  entry: orbuilder generate --check
  language: python
  pass_filenames: false
  # Deleting a schema causes drift too, and no file pattern sees a deletion.
  always_run: true
- id: orbuilder-diff
  name: orbuilder diff
  description: Fails if a change to the schemas breaks code or stored data.
  entry: orbuilder diff
  args: [--against, "git:HEAD"]
  language: python
  pass_filenames: false
  always_run: true
