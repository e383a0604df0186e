# Keeps a masked copy of the shop in schema.sql on a second PostgreSQL server, for staging. Load that
# server from `pg_dump --schema-only --no-publications`: its keys and constraints all still hold.
# Set DB_USER, DB_PASSWORD and MASK_KEY first. `openssl rand -hex 32` makes a key.
source:
  type: postgres
  hostname: 127.0.0.1
  port: 5432
  username: ${DB_USER}
  password: ${DB_PASSWORD}
  tables: shop.public.\.*
  slot.name: masked_shop
mask:
  # Both ends of a foreign key get the same mask, so they still join.
  - column: customers.id, \.*.customer_id, orders.id, \.*.order_id
    with: MASK_ID(value)
  - column: \.*.email
    with: FAKE('email', value)
  - column: customers.other_emails
    with: TRANSFORM(value, each -> FAKE('email', each))
  - column: customers.full_name
    with: FAKE('name', value)
  - column: customers.phone
    with: FAKE('phone', value)
  - column: customers.birth_date
    with: SHIFT_DATE(value, id, 180)
  - column: customers.profile
    with: >-
      JSON_REPLACE(JSON_REMOVE(value, '$.ssn'),
        '$.contacts[*].name', v -> FAKE('name', v),
        '$.contacts[*].phone', v -> FAKE('phone', v),
        '$.billing.iban', v -> SCRAMBLE(v))
  - column: addresses.street
    with: FAKE('address', value)
  # People write anything into a note.
  - column: cards.card_number, orders.note
    with: SCRAMBLE(value)
  - column: logins.ip
    with: "'192.0.2.1'"
sink:
  type: jdbc
  url: jdbc:postgresql://127.0.0.1:5433/staging
  username: ${DB_USER}
  password: ${DB_PASSWORD}
pipeline:
  mask-key: ${MASK_KEY}
