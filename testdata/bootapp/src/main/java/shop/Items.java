package shop;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class Items {
    private static final RowMapper<Item> ROW =
        (row, n) -> new Item(row.getInt("id"), row.getString("name"), row.getInt("cents"));

    private final JdbcTemplate db;

    public Items(JdbcTemplate db) {
        this.db = db;
    }

    @GetMapping("/hello")
    public String hello(@RequestParam(defaultValue = "world") String name) {
        return "Hello, " + name + "!";
    }

    @GetMapping("/items")
    public List<Item> all() {
        return db.query("select * from item order by id", ROW);
    }

    @GetMapping("/items/{id}")
    public ResponseEntity<Item> one(@PathVariable int id) {
        return ResponseEntity.of(db.query("select * from item where id = ?", ROW, id).stream().findFirst());
    }

    @PostMapping("/items")
    @ResponseStatus(HttpStatus.CREATED)
    @Transactional
    public Item add(@RequestBody Item item) {
        db.update("insert into item values (?, ?, ?)", item.id(), item.name(), item.cents());
        return item;
    }
}
