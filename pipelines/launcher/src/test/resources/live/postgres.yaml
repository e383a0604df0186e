# LiveCase describes the keys.

plain:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'pg-secret-0')
  rules: {t: "id, MD5(v) AS v"}
  steps:
    - update t set id = 3 where id = 2
    - kill
    - delete from t where id = 1
    - start
  expect: {t: "select id, md5(v) as v from t"}
  secret: "pg-secret-0"

mask_added_later:
  setup: |
    create table t (id int primary key, email text); insert into t values (1, 'a@x.example'), (2, 'b@x.example')
  rules: {t: "id, email"}
  steps:
    - stop
    - rules: {t: "id, MD5(email) AS email"}
    - start
  expect: {t: "select id, md5(email) as email from t"}

key_secret_changed:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  rules: {t: "MD5('one' || CAST(id AS STRING)) AS id, v"}
  steps:
    - stop
    - rules: {t: "MD5('two' || CAST(id AS STRING)) AS id, v"}
    - delete from t where id = 1; update t set v = 9
    - start
  expect: {t: "select md5('two' || id) as id, v from t"}

masked_column_renamed:
  setup: create table t (id int primary key, email text); insert into t values (1, 'a@four.example')
  rules: {t: "id, MD5(email) AS hash"}
  steps:
    - stop
    - |
      insert into t values (2, 'b@four.example'); alter table t rename email to mail;
      insert into t values (3, 'c@four.example')
    - rules: {t: "id, MD5(mail) AS hash"}
    - start
  expect: {t: "select id, md5(mail) as hash from t"}
  secret: "@four.example"

new_column_behind_a_backlog:
  setup: create table t (id int primary key); insert into t values (1)
  rules: {t: "*"}
  steps:
    - stop
    - insert into t values (2); alter table t add ssn text; insert into t values (3, '000-12-3456')
    - rules: {t: "*, MD5(ssn) AS ssn"}
    - start
  expect: {t: "select id, md5(ssn) as ssn from t"}
  secret: "000-12-3456"

added_defaults:
  setup: |
    create table t (id int primary key); create table quiet (id int primary key); insert into t values (1);
    insert into quiet values (1)
  steps:
    - |
      alter table t add consent boolean; alter table t alter consent set default true;
      alter table t add region text not null default 'EU'; alter table t alter region drop default;
      alter table t add tags text[] not null default '{}', add made timestamptz default now();
      insert into t (id, region) values (2, 'US'); alter table quiet add n int default 7

alter_using:
  setup: create table t (id int primary key, price int); insert into t values (1, 1250)
  steps:
    - alter table t alter price type numeric(10, 2) using price / 100.0; insert into t values (2, 3.5)

new_table:
  setup: create table t (id int primary key); insert into t values (1)
  steps:
    - create table u (id int primary key, v text); insert into u values (1, 'a')
    - update u set v = 'b'

partition_dropped:
  setup: |
    create table t (id int primary key) partition by range (id);
    create table t1 partition of t for values from (0) to (10);
    create table t2 partition of t for values from (10) to (20); insert into t values (1), (11)
  steps:
    - drop table t1

generated_column:
  setup: |
    create table t (id int primary key, net int, gross int generated always as (net * 2) stored);
    insert into t values (1, 10)
  steps:
    - update t set net = 20; insert into t values (2, 5)

deferrable_key:
  setup: |
    create table t (id int primary key deferrable initially deferred, v text);
    alter table t replica identity full; insert into t values (1, 'a'), (2, 'b'), (3, 'c')
  steps:
    - update t set id = id + 1
  orRefused: deferrable

inheritance:
  setup: |
    create table par (id int primary key, v text); create table chi (primary key (id)) inherits (par);
    insert into par values (1, 'p'); insert into chi values (2, 'c'), (3, 'c')
  steps:
    - insert into chi values (4, 'c'); delete from chi where id = 2; update par set v = 'u' where id = 3
  expect: {par: "select * from only par", chi: "select * from chi"}

no_key:
  setup: |
    create table t (a int, b text); alter table t replica identity full;
    insert into t values (1, 'x'), (1, 'x'), (2, null)
  steps:
    - |
      delete from t where ctid = (select min(ctid) from t); update t set a = 3 where a = 2;
      insert into t values (4, 'y')
    - kill
    - start

output_settings:
  setup: |
    create table t (id int primary key, i interval, f float8, r real, b bytea);
    insert into t values (1, '1 year 2 days 03:00:00', 0.1::float8 + 0.2::float8, 16777215, '\x41424344'), (2, '3 days', 1, 1, '\x00ff5c41');
    alter database $DB set intervalstyle = sql_standard; alter database $DB set extra_float_digits = 0;
    alter database $DB set bytea_output = escape
  steps:
    - insert into t select id + 10, i, f, r, b from t

own_rows_stay:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a')
  sinkSetup: create table $CASE__t (id int primary key, v text); insert into $CASE__t values (900, 'archived')
  steps:
    - insert into t values (2, 'b')
  expect: {t: "select * from t union all select 900, 'archived'"}

sink_table_dropped:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps:
    - stop
    - sink: drop table $CASE__t
    - insert into t values (3)
    - start

# More on what a rule hides

copy_of_a_masked_table:
  setup: create table t (id int primary key, email text); insert into t values (1, 'kim@five.example')
  rules: {t: "id, MD5(email) AS email"}
  steps:
    - create table t_old (like t including all); insert into t_old select * from t
    - insert into t_old values (2, 'lee@five.example'); insert into t values (3, 'max@five.example')
  expect: {t: "select id, md5(email) as email from t", t_old: null}
  secret: "@five.example"

masked_table_renamed_and_back:
  setup: create table t (id int primary key, email text); insert into t values (1, 'kim@six.example')
  rules: {t: "id, MD5(email) AS email"}
  steps:
    - alter table t rename to u; insert into u values (2, 'lee@six.example')
    - delete from u where id = 1; alter table u rename to t; insert into t values (3, 'max@six.example')
  expect: {t: "select id, md5(email) as email from t", u: null}
  secret: "@six.example"

masked_column_dropped_and_added:
  setup: create table t (id int primary key, email text, city text); insert into t values (1, 'kim@seven.example', 'Oslo')
  rules: {t: "id, city, MD5(email) AS email"}
  steps:
    - begin; alter table t drop email, add email text; insert into t values (2, 'Bergen', 'lee@seven.example'); commit
  expect: {t: "select id, city, md5(email) as email from t"}
  secret: "@seven.example"

mask_removed_with_its_column:
  setup: create table t (id int primary key, ssn text); insert into t values (1, '000-98-0001')
  rules: {t: "*, MD5(ssn) AS ssn"}
  steps: [stop, "insert into t values (2, '000-98-0002'); alter table t drop ssn", rules: {t: "*"}, start]
  secret: "000-98-"

# More edits of the pipeline file

key_masked_after_a_crash:
  setup: create table t (id int primary key); insert into t values (1)
  rules: {t: id}
  steps: [insert into t values (2), kill, rules: {t: "MD5(CAST(id AS STRING)) AS id"}, start]
  expect: {t: "select md5(id::text) as id from t"}

bystander:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  rules: {t: "id, v + 1 AS v"}
  steps:
    - insert into t values (3, 3); create index on t (v); comment on table t is 'quiet'; analyze t
  expect: {t: "select id, v + 1 as v from t"}
  readOnce: true

nullable_column_added:
  setup: create table t (id int primary key); insert into t values (1)
  steps:
    - alter table t add note text; insert into t values (2, 'b')
  readOnce: true

filter_edited:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2), (3, 3)
  rules: {t: {filter: v <= 2}}
  steps: [stop, rules: {t: {filter: v >= 2}}, "insert into t values (4, 0), (5, 5)", start]
  expect: {t: select * from t where v >= 2}

filter_edited_to_nothing:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  rules: {t: {filter: v > 0}}
  steps: [kill, rules: {t: {filter: v > 100}}, start]
  expect: {t: null}

route_edited:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  routes: {t: first}
  steps: [stop, routes: {t: second}, delete from t where id = 1, start]
  expect: {second: select * from t}

udf_edited:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'b')
  rules: {t: "id, tag(v) AS v"}
  steps: [stop, udf: '"new " + value', start]
  expect: {t: "select id, 'new ' || v as v from t"}

primary_keys_edited:
  setup: create table t (id int primary key, code text not null); alter table t replica identity full; insert into t values (1, 'a'), (2, 'b')
  rules: {t: "*"}
  steps: [stop, rules: {t: {primary-keys: code}}, "delete from t where id = 1; update t set id = 7", start]

rule_added_for_a_held_table:
  setup: create table t (id int primary key); insert into t values (1)
  rules: {t: id}
  steps:
    - create table u (id int primary key, email text); insert into u values (1, 'kim@eight.example')
    - stop
    - rules: {t: id, u: "id, MD5(email) AS email"}
    - start
  expect: {t: select * from t, u: "select id, md5(email) as email from u"}
  secret: "@eight.example"

shards_merged:
  setup: |
    create table a (id int primary key, v int); create table b (like a including all);
    insert into a values (1, 1), (2, 2); insert into b values (11, 1), (12, 2)
  routes: {a: both, b: both}
  steps:
    - alter table a alter v type bigint using v * 10; delete from b where id = 11
  expect: {both: select * from a union all select * from b}

# More migrations

rewritten_in_place:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'b')
  steps:
    - alter table t alter v type text using upper(v)

vacuumed_and_clustered:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'b')
  steps:
    - vacuum full t; update t set v = 'c' where id = 1; cluster t using t_pkey; delete from t where id = 2

number_becomes_text:
  setup: create table t (id int primary key, zip int); insert into t values (1, 150)
  steps:
    - alter table t alter zip type text using lpad(zip::text, 4, '0'); insert into t values (2, 'N-5003')

text_becomes_number:
  setup: create table t (id int primary key, qty text); insert into t values (1, '007')
  steps:
    - alter table t alter qty type int using qty::int; insert into t values (2, 8)

key_widened:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  steps:
    - alter table t alter id type bigint; insert into t values (5000000000, 3); delete from t where id = 1

key_replaced:
  setup: create table t (id int primary key, region int not null, v int); insert into t values (1, 1, 1), (2, 1, 2)
  steps:
    - alter table t drop constraint t_pkey, add primary key (region, id); insert into t values (1, 2, 3); delete from t where id = 2

key_added:
  setup: create table t (a int, b text); alter table t replica identity full; insert into t values (1, 'x'), (1, 'x')
  steps:
    - alter table t add id serial primary key; delete from t where id = 1; insert into t values (2, 'y')

column_renamed:
  setup: create table t (id int primary key, title text); insert into t values (1, 'a'), (2, 'b')
  steps:
    - alter table t rename title to name; update t set name = 'c' where id = 2

columns_swapped:
  setup: create table t (id int primary key, a text, b text); insert into t values (1, 'a', 'b')
  steps:
    - begin; alter table t rename a to c; alter table t rename b to a; alter table t rename c to b; commit

column_dropped_and_added:
  setup: create table t (id int primary key, v text); insert into t values (1, 'old')
  steps:
    - alter table t drop v; alter table t add v text; insert into t values (2, 'new')

volatile_default:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps:
    - alter table t add token uuid default gen_random_uuid(), add n int generated always as identity

enum_label_renamed:
  setup: |
    create type mood as enum ('sad', 'ok'); create table t (id int primary key, m mood);
    insert into t values (1, 'sad'), (2, 'ok')
  steps:
    - alter type mood rename value 'sad' to 'blue'; alter type mood add value 'glad'; insert into t values (3, 'glad')

tables_swapped:
  setup: |
    create table a (id int primary key, v int); create table b (like a including all);
    insert into a values (1, 1); insert into b values (2, 2)
  steps:
    - begin; alter table a rename to c; alter table b rename to a; alter table c rename to b; commit; insert into a values (3, 3)

table_made_again:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  steps:
    - drop table t; create table t (id int primary key, v int, w text); insert into t values (2, 20, 'x')

truncated_with_cascade:
  setup: |
    create table p (id int primary key); create table c (id int primary key, p int references p on delete cascade);
    insert into p values (1), (2); insert into c values (1, 1), (2, 2)
  steps:
    - begin; truncate p cascade; insert into p values (3), (4); insert into c values (3, 3), (4, 4); commit; delete from p where id = 3

partitions_attached_and_detached:
  setup: |
    create table t (id int primary key, v int) partition by range (id);
    create table t1 partition of t for values from (0) to (10); create table t2 partition of t for values from (10) to (20);
    insert into t values (1, 1), (2, 2), (11, 11)
  steps:
    - update t set id = 12 where id = 2; create table t3 (v int, id int primary key); insert into t3 values (5, 21)
    - alter table t attach partition t3 for values from (20) to (30); alter table t detach partition t1; insert into t values (22, 6)

partition_truncated:
  setup: |
    create table t (id int primary key) partition by range (id); create table t1 partition of t for values from (0) to (10);
    create table t2 partition of t for values from (10) to (20); insert into t values (1), (11)
  steps:
    - truncate t1; insert into t values (2)

# More that the log leaves out

savepoints:
  setup: create table t (id int primary key, v int); insert into t values (1, 1)
  steps:
    - begin; insert into t values (2, 2); savepoint s; delete from t; insert into t values (3, 3); rollback to s; commit

prepared_transactions:
  setup: create table t (id int primary key, v int); insert into t values (1, 1)
  steps:
    - begin; delete from t; prepare transaction '$CASE'; rollback prepared '$CASE'
    - begin; insert into t values (2, 2); prepare transaction '$CASE'; commit prepared '$CASE'

large_value_under_a_new_key:
  setup: |
    create table t (id int primary key, n int, body text); alter table t alter body set storage external;
    insert into t values (1, 1, repeat('a', 9000)), (2, 2, repeat('b', 9000))
  steps:
    - update t set id = 3 where id = 1; update t set id = 4 where id = 3; update t set n = 9

# More on the sink

sink_table_dropped_while_running:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps: [sink: drop table $CASE__t, insert into t values (3)]

quiet_sink_table_dropped:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps: [kill, sink: drop table $CASE__t, start]

own_rows_outlast_a_reload:
  setup: create table t (id int primary key, v text); insert into t values (1, 'a')
  sinkSetup: create table $CASE__t (id int primary key, v text); insert into $CASE__t values (900, 'archived')
  steps:
    - alter table t alter v type text using upper(v)
  expect: {t: "select * from t union all select 900, 'archived'"}

types_widened:
  setup: |
    create type mood as enum ('sad'); create table t (id uuid primary key, v varchar(3), m mood, j json, n numeric(3, 1));
    insert into t values (gen_random_uuid(), 'a', 'sad', '{"a": 1}', 1.5)
  steps:
    - |
      insert into t values (gen_random_uuid(), 'b', 'sad', '[1]', 2.5); alter type mood add value 'glad' before 'sad';
      alter table t alter v type varchar(9), alter n type numeric(9, 1);
      insert into t values (gen_random_uuid(), 'longer', 'glad', '[2]', 12345.5)
    - alter table t alter j type jsonb, alter m type text; insert into t values (gen_random_uuid(), 'c', 'any text', '[3]', 1)

typed_column_masked_later:
  setup: create table t (id int primary key, v varchar(3), a inet); insert into t values (1, 'a', '10.0.0.1')
  rules: {t: "id, v, a"}
  steps:
    - stop
    - rules: {t: "id, MD5(v) AS v, MD5(a) AS a"}
    - start
  expect: {t: "select id, md5(v) as v, md5(host(a)) as a from t"}

unique_values_under_new_keys:
  setup: create table t (id int primary key, v text not null unique); insert into t values (1, 'a'), (2, 'b')
  sinkSetup: create table $CASE__t (id bigint primary key, v text not null unique)
  rules: {t: "id, v"}
  steps:
    - stop
    - rules: {t: "id + 100 AS id, v"}
    - update t set v = 'c' where id = 1; update t set v = 'a' where id = 2
    - start
  expect: {t: "select id + 100 as id, v from t"}

# The mask block. The key is named pk, so that no other case's new table looks like a backup of these.

mask_edited:
  setup: |
    create table t (pk int primary key, email text); create table u (pk int primary key, email text);
    insert into t values (1, 'a'); insert into u values (1, 'kim@edit.example')
  masks: {t.email: MD5(value), u.email: "'gone'", u.pk: -value}
  steps:
    - insert into u values (2, 'lee@edit.example')
    - stop
    - masks: {t.email: MD5(value), u.email: MD5(value), u.pk: value + 100}
    - start
    - delete from u where pk = 1
  expect: {t: "select pk, md5(email) as email from t", u: "select pk + 100 as pk, md5(email) as email from u"}
  secret: "@edit.example"
  readOnce: true

mask_renamed:
  setup: create table t (pk int primary key, email text); insert into t values (1, 'kim@renamed.example')
  masks: {t.email: MD5(value)}
  steps:
    - alter table t rename column email to mail; insert into t values (2, 'lee@renamed.example')
    - alter table t rename column mail to contact; insert into t values (3, 'max@renamed.example')
    - stop
    - masks: {t.contact: MD5(value)}
    - start
  expect: {t: "select pk, md5(contact) as contact from t"}
  secret: "@renamed.example"

mask_swapped:
  setup: create table t (pk int primary key, a text, b text); insert into t values (1, 'kim@swapped.example', 'Oslo')
  masks: {t.a: MD5(value)}
  steps:
    - |
      alter table t rename column a to c; alter table t rename column b to a; alter table t rename column c to b;
      insert into t values (2, 'lee@swapped.example', 'Bergen')
    - stop
    - insert into t values (3, 'max@swapped.example', 'Molde')
    - start
    - kill
    - masks: {t.b: MD5(value), t.a: value}
    - start
  expect: {t: "select pk, a, md5(b) as b from t"}
  secret: "@swapped.example"

hashed_name_taken_at_once:
  setup: create table t (pk int primary key, email text); insert into t values (1, 'kim@once.example')
  rules: {t: "*, MD5(email) AS email"}
  steps:
    - |
      alter table t rename column email to old; alter table t add email text;
      insert into t values (2, 'lee@once.example', 'new')
    - stop
    - rules: {t: "*, MD5(email) AS email, MD5(old) AS old"}
    - start
  expect: {t: "select pk, md5(old) as old, md5(email) as email from t"}
  secret: "@once.example"

hashed_name_taken_later:
  setup: create table t (pk int primary key, email text); insert into t values (1, 'kim@later.example')
  rules: {t: "*, MD5(email) AS email"}
  steps:
    - alter table t rename column email to old; insert into t values (2, 'lee@later.example')
    - insert into t values (3, 'max@later.example')
    - alter table t add email text; insert into t values (4, 'ned@later.example', 'new')
    - stop
    - rules: {t: "*, MD5(email) AS email, MD5(old) AS old"}
    - start
  expect: {t: "select pk, md5(old) as old, md5(email) as email from t"}
  secret: "@later.example"

masked_table_backed_up:
  setup: create table t (pk int primary key, backed_up text); insert into t values (1, 'kim@backup.example')
  masks: {t.backed_up: MD5(value)}
  steps:
    - create table t_old (pk int primary key, backed_up text); insert into t_old select * from t
  expect: {t: "select pk, md5(backed_up) as backed_up from t", t_old: null}
  secret: "@backup.example"

neighbours_of_a_masked_column:
  setup: create table t (pk int primary key, name text, email text); insert into t values (1, 'Kim', 'kim@near.example')
  masks: {t.email: MD5(value)}
  steps:
    - alter table t rename column name to title; insert into t values (2, 'Lee', 'lee@near.example')
    - alter table t add city text; insert into t (pk, city, email) values (3, 'Oslo', 'max@near.example')
  expect: {t: "select pk, title, city, md5(email) as email from t"}
  secret: "@near.example"
