import java.sql.DriverManager;
import java.util.Random;
import java.util.concurrent.Callable;

/** Keeps a ledger in an in-memory database: inserts, updates by key, and a join. */
public class H2 implements Callable<Object> {
    public Object call() throws Exception {
        try (var db = DriverManager.getConnection("jdbc:h2:mem:"); var sql = db.createStatement()) {
            sql.execute("create table account(id int primary key, town varchar(20), balance bigint) as select x, 'town ' || mod(x, 17), 0 from system_range(0, 299)");
            sql.execute("create table payment(id int primary key, payee int references account, cents int)");
            db.setAutoCommit(false);
            var record = db.prepareStatement("insert into payment values (?, ?, ?)");
            var credit = db.prepareStatement("update account set balance = balance + ? where id = ?");
            var random = new Random(3);
            for (int i = 0; i < 2000; i++) {
                int payee = random.nextInt(300), cents = random.nextInt(10_000);
                record.setInt(1, i);
                record.setInt(2, payee);
                record.setInt(3, cents);
                record.execute();
                credit.setInt(1, cents);
                credit.setInt(2, payee);
                credit.execute();
                if (i % 20 == 0) db.commit();
            }
            var rows = sql.executeQuery("select town, sum(cents), max(balance) from account a join payment on payee = a.id group by town order by 2");
            long answer = 0;
            while (rows.next()) answer = answer * 31 + rows.getString(1).hashCode() + rows.getLong(2) + rows.getLong(3);
            return answer;
        }
    }
}
