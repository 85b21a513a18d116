package dev.kindred.benchmarks.stores.report;

import dev.kindred.benchmarks.stores.report.ReportData.CustomerPage;
import dev.kindred.benchmarks.stores.report.ReportData.Item;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The floor of a cached strong read, on the peer's tables: pages in a map, and one lookup by key for each call. The customer's
 * name stands for a version, since nothing writes here.
 */
public final class CheckedPages {

    private record Line(Long id, String text) implements Item {}

    private final JdbcTemplate sql;
    private final Map<Long, CustomerPage> pages = new ConcurrentHashMap<>();

    public CheckedPages(DataSource source) {
        this.sql = new JdbcTemplate(source);
    }

    public CustomerPage page(long customer) {
        String name = sql.query("select name from customer where id = ?", (row, number) -> row.getString(1), customer)
                .get(0);
        CustomerPage page = pages.get(customer);
        if (page == null || !page.name().equals(name)) {
            page = new CustomerPage(name, lines("purchase", customer), lines("address", customer));
            pages.put(customer, page);
        }
        return page;
    }

    private List<Line> lines(String table, long customer) {
        return sql.query(
                "select id, text from " + table + " where customer = ? order by id",
                (row, number) -> new Line(row.getLong(1), row.getString(2)),
                customer);
    }
}
