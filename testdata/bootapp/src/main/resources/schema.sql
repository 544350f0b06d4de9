create table item (id int primary key, name varchar(80) not null, cents int not null);
insert into item values (1, 'tea', 350), (2, 'scone', 275);
