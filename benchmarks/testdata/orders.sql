create table orders(id int primary key, customer varchar(20), cents int);
insert into orders select x, 'customer ' || mod(x * 7, 50), mod(x * x, 1000) from system_range(1, 5000);
create index on orders(customer);
select customer, count(*), sum(cents) from orders group by customer order by 3 desc, 1 limit 5;
