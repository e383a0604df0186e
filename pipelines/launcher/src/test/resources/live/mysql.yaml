# LiveCase describes the keys.

plain:
  setup: |
    create table t (id int primary key, v text, p decimal(6, 2), at datetime(3));
    insert into t values (1, 'é', 1.5, now(3)), (2, null, 2, now())
  steps:
    - update t set id = 3 where id = 2; alter table t add n int default 4; insert into t (id) values (5)
    - stop
    - delete from t where id = 1
    - start

add_if_not_exists:
  only: MARIADB
  setup: |
    create table t (id int primary key, name text, city text, email text);
    insert into t values (1, 'Kim', 'Oslo', 'kim@one.example')
  rules: {t: "id, name, city, SHA256(email) AS email"}
  steps:
    - |
      alter table t add column if not exists email text after name;
      insert into t values (2, 'Lee', 'Bergen', 'lee@one.example')
  expect: {t: "select id, name, city, sha2(email, 256) as email from t"}
  secret: "@one.example"

shadow_table:
  setup: create table t (id int primary key, email text); insert into t values (1, 'kim@two.example')
  rules: {t: "id, SHA256(email) AS email"}
  steps:
    - |
      create table _t_gho like t; alter table _t_gho add tier int; insert into _t_gho (id, email) select * from t;
      rename table t to _t_del, _t_gho to t; drop table _t_del; insert into t values (2, 'lee@two.example', 1)
  expect: {t: "select id, sha2(email, 256) as email from t"}
  secret: "@two.example"

backup_table:
  setup: create table t (id int primary key, email text); insert into t values (1, 'kim@three.example')
  rules: {t: "id, SHA256(email) AS email"}
  steps:
    - create table t_bak as select * from t; insert into t values (2, 'lee@three.example')
    - stop
    - insert into t values (3, 'x')
    - start
  expect: {t: "select id, sha2(email, 256) as email from t"}
  secret: "@three.example"

added_defaults:
  setup: |
    create table t (id int primary key); create table quiet (id int primary key); insert into t values (1);
    insert into quiet values (1)
  steps:
    - |
      alter table t add a varchar(9); alter table t alter a set default 'fresh';
      alter table t add n int not null, add d varchar(9) default 'it''s', add e timestamp null default '2020-01-01 12:00:00';
      insert into t (id, n) values (2, 5); alter table quiet add n int default 7

add_after_renamed:
  setup: create table t (id int primary key, item int, z int); insert into t values (1, 10, 99)
  steps:
    - |
      alter table t add kind int default 7 after ref, change item ref int;
      insert into t (id, ref, kind, z) values (2, 20, 8, 98)

tables_swapped:
  setup: |
    create table a (id int primary key, v int); create table b like a; insert into a values (1, 1);
    insert into b values (2, 2)
  steps:
    - rename table a to c, b to a, c to b

cascaded_delete:
  setup: |
    create table p (id int primary key);
    create table c (id int primary key, p int, foreign key (p) references p (id) on delete cascade);
    insert into p values (1), (2); insert into c values (1, 1), (2, 2)
  steps:
    - delete from p where id = 1

xa_rollback:
  setup: create table t (id int primary key, v int); insert into t values (1, 10), (2, 20)
  steps:
    - |
      xa start '$CASE'; insert into t values (3, 30); update t set v = 11 where id = 1; delete from t where id = 2;
      xa end '$CASE'; xa prepare '$CASE'; xa rollback '$CASE'

statement_session:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  steps:
    - set session binlog_format = STATEMENT; update t set v = 9 where id = 1; delete from t where id = 2

minimal_session:
  setup: create table t (id int primary key, a int, b int); insert into t values (1, 1, 1), (2, 2, 2)
  steps:
    - set session binlog_row_image = MINIMAL; update t set b = 9 where id = 1; delete from t where id = 2

long_unique:
  only: MARIADB
  setup: create table t (id int primary key, url text, unique (url)); insert into t values (1, 'a')
  steps:
    - insert into t values (2, 'b')

compressed_column:
  only: MARIADB
  setup: create table t (id int primary key, body text compressed); insert into t values (1, repeat('a', 150))
  steps:
    - insert into t values (2, 'short'), (3, repeat('b', 150))
  orRefused: compressed

charsets:
  setup: |
    create table t (id int primary key, l varchar(9) charset latin1, k varchar(9) charset euckr, e enum('x\\y', 'z'));
    insert into t values (1, _latin1 x'81e99d', '똠', 1)
  steps:
    - insert into t select 2, l, k, e from t

# More on what a rule hides

pt_online_schema_change:
  setup: create table t (id int primary key, email text); insert into t values (1, 'kim@four.example'), (2, 'lee@four.example')
  rules: {t: "*, SHA256(email) AS email"}
  steps:
    - |
      create table _t_new like t; alter table _t_new add tier int not null default 3;
      create trigger pt_ins after insert on t for each row replace into _t_new (id, email) values (new.id, new.email);
      create trigger pt_del after delete on t for each row delete ignore from _t_new where id = old.id;
      insert into t values (3, 'max@four.example');
      insert low_priority ignore into _t_new (id, email) select id, email from t lock in share mode
    - |
      delete from t where id = 1; analyze table _t_new; rename table t to _t_old, _t_new to t; drop table _t_old;
      insert into t values (4, 'ann@four.example', 1)
  expect: {t: "select id, sha2(email, 256) as email, tier from t", _t_new: null, _t_old: null}
  secret: "@four.example"

shadow_table_under_a_wildcard:
  setup: create table t (id int primary key, v int); insert into t values (1, 1)
  steps:
    - |
      create table _t_ghc (id int primary key, hint text); insert into _t_ghc values (1, 'heartbeat');
      create table _t_gho like t; alter table _t_gho add w int default 2; insert into _t_gho (id, v) select * from t
    - rename table t to _t_del, _t_gho to t; drop table _t_ghc
  expect: {t: select * from t, _t_gho: null, _t_ghc: null, _t_del: null}

masked_column_moved:
  setup: create table t (id int primary key, city text, email text); insert into t values (1, 'Oslo', 'kim@five.example')
  rules: {t: "id, city, SHA256(email) AS email"}
  steps:
    - |
      insert into t values (2, 'Bergen', 'lee@five.example'); /* by hand */ alter table t modify email text after id;
      insert into t values (3, 'max@five.example', 'Bodø')
  expect: {t: "select id, city, sha2(email, 256) as email from t"}
  secret: "@five.example"

unlogged_alter:
  setup: create table t (id int primary key, city text, email text); insert into t values (1, 'Oslo', 'kim@six.example')
  rules: {t: "id, city, SHA256(email) AS email"}
  steps:
    - set sql_log_bin = 0; alter table t modify email text after id; set sql_log_bin = 1; insert into t values (2, 'lee@six.example', 'Bergen')
  expect: {t: "select id, city, sha2(email, 256) as email from t"}
  secret: "@six.example"

# Edits of the pipeline file

bystander:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  rules: {t: "id, v + 1 AS v"}
  steps:
    - insert into t values (3, 3); create index by_v on t (v); alter table t comment 'quiet'; analyze table t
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
  steps: [kill, rules: {t: {filter: v >= 2}}, "insert into t values (4, 0), (5, 5)", start]
  expect: {t: select * from t where v >= 2}

key_masked_later:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  rules: {t: "id, v"}
  steps: [stop, rules: {t: "SHA256(CAST(id AS STRING)) AS id, v"}, delete from t where id = 1, start]
  expect: {t: "select sha2(id, 256) as id, v from t"}

# More migrations

values_converted:
  setup: create table t (id int primary key, p decimal(6, 3), code varchar(9)); insert into t values (1, 1.255, '007')
  steps:
    - alter table t modify p decimal(6, 1), modify code int; insert into t values (2, 2.5, 8)

nulls_filled:
  only: MARIADB
  setup: create table t (id int primary key, v int); insert into t values (1, null)
  steps:
    - set sql_mode = ''; alter table t modify v int not null

duplicates_removed:
  only: MARIADB
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 1), (3, 3)
  steps:
    - alter ignore table t add unique (v)

column_renamed:
  setup: create table t (id int primary key, title text); insert into t values (1, 'a'), (2, 'b')
  steps:
    - alter table t rename column title to name; update t set name = 'c' where id = 2

columns_swapped:
  setup: create table t (id int primary key, a text, b text); insert into t values (1, 'a', 'b')
  steps:
    - alter table t change a b text, change b a text

column_dropped_and_added:
  setup: create table t (id int primary key, v text); insert into t values (1, 'old')
  steps:
    - alter table t drop v; alter table t add v text; insert into t values (2, 'new')

key_replaced:
  setup: create table t (id int primary key, region int not null, v int); insert into t values (1, 1, 1), (2, 1, 2)
  steps:
    - alter table t drop primary key, add primary key (region, id); insert into t values (1, 2, 3); delete from t where id = 2

key_added:
  setup: create table t (a int, b text); insert into t values (1, 'x'), (1, 'x')
  steps:
    - alter table t add id int auto_increment primary key first; delete from t where id = 1; insert into t (a, b) values (2, 'y')

enum_labels_changed:
  setup: create table t (id int primary key, e enum('a', 'b'), s set('x', 'y')); insert into t values (1, 'a', 'x,y'), (2, 'b', 'y')
  steps:
    - alter table t modify e enum('new', 'B', 'a'), modify s set('y', 'z', 'x'); insert into t values (3, 'new', 'z,x')

charset_converted:
  setup: create table t (id int primary key, v varchar(9)) charset latin1; insert into t values (1, 'é')
  steps:
    - insert into t values (2, 'ø'); alter table t convert to character set utf8mb4; insert into t values (3, '😀')

generated_columns:
  setup: create table t (id int primary key, net int, gross int as (net * 2) stored); insert into t (id, net) values (1, 10), (2, 5)
  steps:
    - alter table t add tax int as (net + 1) virtual; update t set net = 20 where id = 1

table_made_again:
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  steps:
    - drop table t; create table t (id int primary key, v int, w text); insert into t values (2, 20, 'x')

table_replaced:
  only: MARIADB
  setup: create table t (id int primary key, v int); insert into t values (1, 1), (2, 2)
  steps:
    - create or replace table t (id int primary key) select 3 as id, 3 as v

new_tables:
  setup: create table t (id int primary key, v int); insert into t values (1, 1)
  steps:
    - create table u (primary key (id)) select * from t; create table vacant like t; alter table t rename to w; insert into w values (2, 2)

truncated:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps:
    - truncate t; insert into t values (2), (3)

partitions_changed:
  setup: |
    create table t (id int primary key) partition by range (id)
      (partition a values less than (10), partition b values less than (20), partition c values less than (30));
    create table spare (id int primary key); insert into t values (1), (11), (21); insert into spare values (22)
  steps:
    - alter table t drop partition a; alter table t truncate partition b
    - alter table t exchange partition c with table spare

# More that the log leaves out

cascade_through_tables:
  setup: |
    create table a (id int primary key);
    create table b (id int primary key, a int, foreign key (a) references a (id) on delete cascade on update cascade);
    create table c (id int primary key, b int, foreign key (b) references b (id) on delete cascade);
    create table d (id int primary key, c int, foreign key (c) references c (id) on delete set null);
    insert into a values (1), (2); insert into b values (1, 1), (2, 2); insert into c values (1, 1), (2, 2); insert into d values (1, 1), (2, 2)
  steps:
    - delete from a where id = 1; update a set id = 5

cascade_within_a_table:
  setup: |
    create table t (id int primary key, parent int, foreign key (parent) references t (id) on delete cascade);
    insert into t values (1, null), (2, 1), (3, 2), (4, null)
  steps:
    - delete from t where id = 1

cascade_added_later:
  setup: |
    create table p (id int primary key); create table c (id int primary key, p int);
    insert into p values (1), (2); insert into c values (1, 1), (2, 2)
  steps:
    - alter table c add foreign key (p) references p (id) on delete cascade; replace into p values (2); delete from p where id = 1

savepoint_beside_myisam:
  setup: create table t (id int primary key); create table m (id int primary key) engine MyISAM; insert into t values (1)
  steps:
    - begin; insert into t values (2); savepoint s; insert into t values (3); insert into m values (1); delete from t where id = 1; rollback to s; commit

rollback_beside_a_temporary_table:
  setup: create table t (id int primary key); insert into t values (1)
  steps:
    - begin; insert into t values (2); create temporary table scratch (id int); delete from t where id = 1; rollback

statement_with_a_trigger:
  setup: |
    create table t (id int primary key); create table audit (id int primary key); insert into t values (1); insert into audit values (1);
    create trigger noted after insert on t for each row insert into audit values (new.id)
  steps:
    - set session binlog_format = STATEMENT; insert into t values (2)

noblob_session:
  setup: create table t (id int primary key, n int, body text); insert into t values (1, 1, 'a'), (2, 2, 'b')
  steps:
    - set session binlog_row_image = NOBLOB; update t set n = 9 where id = 1; update t set id = 3 where id = 2

minimal_insert:
  setup: create table t (id int primary key, n int default 7, m int); insert into t values (1, 1, 1)
  steps:
    - set session binlog_row_image = MINIMAL; insert into t (id) values (2); update t set id = 3 where id = 1

compressed_transaction:
  only: MYSQL
  setup: create table t (id int primary key, v text); insert into t values (1, 'a')
  steps:
    - set binlog_transaction_compression = ON; begin; insert into t values (2, repeat('b', 999)); update t set v = 'c' where id = 1; commit

partial_json:
  only: MYSQL
  setup: create table t (id int primary key, j json); insert into t values (1, json_object('a', repeat('x', 99), 'b', 1))
  steps:
    - set binlog_row_value_options = PARTIAL_JSON; update t set j = json_set(j, '$.b', 2)

# More kinds of table

no_key:
  setup: create table t (a int, b text); insert into t values (1, 'x'), (1, 'x'), (2, null)
  steps:
    - delete from t where a = 1 limit 1; update t set a = 3 where a = 2; insert into t values (4, 'y')

key_that_ignores_case:
  setup: create table t (id varchar(9) primary key, v int); insert into t values ('a', 1), ('B', 2)
  steps:
    - update t set id = 'A' where id = 'a'; replace into t values ('b', 3)

system_versioning:
  only: MARIADB
  setup: create table t (id int primary key, v int) with system versioning; insert into t values (1, 1), (2, 2)
  steps:
    - update t set v = 9 where id = 1; delete from t where id = 2; insert into t values (3, 3)

# The sink

sink_table_dropped_while_running:
  setup: create table t (id int primary key); insert into t values (1), (2)
  steps: [sink: drop table $CASE__t, insert into t values (3)]

types_widened:
  setup: |
    create table t (id int primary key, v varchar(3) charset latin1, e enum('a'), s set('x', 'y'), u tinyint unsigned);
    insert into t values (1, 'a', 'a', 'x,y', 255)
  steps:
    - |
      insert into t values (2, 'b', 'a', 'y', 1);
      alter table t modify v varchar(9) charset utf8mb4, modify e enum('b', 'a'), modify s set('y', 'x'), modify u int;
      insert into t values (3, 'longer', 'b', 'x,y', -1000)
    - set sql_mode = ''; insert into t values (4, 'c', 'no label', '', 0)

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
    - alter table t add city text after pk; insert into t (pk, city, email) values (3, 'Oslo', 'max@near.example')
  expect: {t: "select pk, title, city, md5(email) as email from t"}
  secret: "@near.example"
