# These need jobs of their own, since reviewed-columns holds for all of a job's tables.

new_column_withheld:
  setup: create table t (id int primary key, name text); insert into t values (1, 'Kim')
  reviewed: [t.id, t.name]
  steps:
    - alter table t add ssn text; insert into t values (2, 'Lee', '000-11-0002')
    - update t set ssn = '000-11-0001', name = 'Kit' where id = 1
  expect: {t: "select id, name from t"}
  secret: "000-11-"
  readOnce: true

new_column_listed:
  setup: create table t (id int primary key); insert into t values (1)
  reviewed: [t.id]
  steps:
    - alter table t add city text; insert into t values (2, 'Oslo'); update t set city = 'Molde' where id = 1
    - stop
    - reviewed: [t.id, t.city]
    - start

new_column_masked:
  setup: create table t (id int primary key); insert into t values (1)
  reviewed: [t.id]
  steps:
    - alter table t add ssn text; insert into t values (2, '000-22-0002')
    - stop
    - masks: {t.ssn: MD5(value)}
    - start
  expect: {t: "select id, md5(ssn) as ssn from t"}
  secret: "000-22-"

new_table_withheld:
  setup: create table t (id int primary key); insert into t values (1)
  reviewed: [t.id]
  steps:
    - create table u (id int primary key, ssn text); insert into u values (1, '000-33-0001'); insert into t values (2)
  expect: {t: select * from t, u: null}
  secret: "000-33-"

new_table_listed:
  setup: create table t (id int primary key); insert into t values (1)
  reviewed: [t.id]
  steps:
    - create table u (id int primary key, city text); insert into u values (1, 'Oslo')
    - stop
    - reviewed: [t.id, t.to_come, u.id, u.city]
    - start
  readOnce: true
