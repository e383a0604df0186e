# Turns the fields of a JSON column into columns. In this folder:
#   ../../../bin/beam-cdc run pipeline.yaml
#   ../../../bin/beam-cdc test pipeline.yaml tests.yaml
source:
  type: file
  path: events.jsonl

transform:
  - source-table: shop.orders
    projection: >-
      id,
      JSON_VALUE(details, '$.address.city') AS city,
      CAST(JSON_VALUE(details, '$.total') AS DECIMAL(9, 2)) AS total,
      FAKE('email', email) AS customer
    filter: status <> 'test'
    primary-keys: id

route:
  - source-table: shop.orders
    sink-table: dw.orders

sink:
  type: values

pipeline:
  # This key is public. For real data, make a secret one and write ${MASK_KEY} here.
  mask-key: example-key-never-use-it-for-real-data
