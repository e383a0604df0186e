# Replays a shop's changes, and writes each table's final rows to out/<table>/.
source:
  type: file
  path: captures/postgres-shop.jsonl.gz

transform:
  - source-table: public.customers
    projection: \*, FAKE('name', name) AS name, FAKE('email', email) AS email
    primary-keys: id
  - source-table: public.orders
    projection: \*, amount * quantity AS total
    filter: status <> 'cancelled'
    primary-keys: id

sink:
  type: file
  path: out
  format: table-json
  overwrite: true

pipeline:
  # This key is public. For real data, make a secret one and write ${MASK_KEY} here.
  mask-key: example-key-never-use-it-for-real-data
