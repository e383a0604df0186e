# Prints the changes to a shop's Polish customers, with their ids, names and e-mail addresses masked.
source:
  type: file
  path: captures/postgres-shop.jsonl.gz

transform:
  - source-table: public.customers
    projection: MASK_ID(id) AS id, FAKE('name', name) AS name, FAKE('email', email) AS email, country
    filter: country = 'PL'
    primary-keys: id

pipeline:
  # This key is public. For real data, make a secret one and write ${MASK_KEY} here.
  mask-key: example-key-never-use-it-for-real-data
  # Without this, a table that matches no rule fails the job.
  unmatched-tables: drop

sink:
  type: values
