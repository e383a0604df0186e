# The job of TrainingRun, which adds the sink.
source:
  type: file
  path: events.jsonl
transform:
  - source-table: public.people
    projection: MASK_ID(id) AS id, FAKE('name', name) AS name, UPPER(name) AS label, `at`
    filter: name <> '' AND id + 1 > 0
    primary-keys: id
pipeline:
  mask-key: a-public-key-for-made-up-events-only
