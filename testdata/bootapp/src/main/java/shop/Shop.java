package shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;

/** A small web service. It prints "ready on port N"; with --shop.exit=true it then stops. */
@SpringBootApplication
public class Shop {
    public static void main(String[] args) {
        var context = SpringApplication.run(Shop.class, args);
        if (context.getEnvironment().getProperty("shop.exit", Boolean.class, false)) {
            System.exit(SpringApplication.exit(context));
        }
    }

    @EventListener
    void announce(ApplicationReadyEvent event) {
        String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
        System.out.println("ready on port " + port);
    }
}
