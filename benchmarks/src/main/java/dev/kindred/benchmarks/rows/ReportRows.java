package dev.kindred.benchmarks.rows;

import dev.kindred.benchmarks.harness.Contender;
import dev.kindred.benchmarks.harness.Contender.Role;
import dev.kindred.benchmarks.rows.Row.Effect;
import dev.kindred.benchmarks.stores.report.CheckedPages;
import dev.kindred.benchmarks.stores.report.ReportData;
import dev.kindred.benchmarks.stores.report.jdbc.JdbcReports;
import dev.kindred.benchmarks.stores.report.jpa.JpaReports;
import dev.kindred.benchmarks.stores.report.kindred.KindredReports;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** A grouped sum over one group, and a parent with its descendants. */
final class ReportRows {

    /** Name the databases, and what the lab keeps for each. */
    private enum Side {
        KINDRED_REPORTS,
        PEER_REPORTS
    }

    private ReportRows() {}

    static List<Row> all() {
        return List.of(
                aggregate("pg-aggregate", false),
                aggregate("pg-aggregate-cached", true),
                page("pg-page", true),
                page("pg-page-uncached", false));
    }

    private static Row aggregate(String name, boolean cached) {
        return Trials.reading(name, Effect.READS, lab -> {
            KindredReports kindred = kindred(lab, cached);
            JpaReports jpa = jpa(lab);
            JdbcReports jdbc = lab.once(JdbcReports.class, JdbcReports.class, () -> new JdbcReports(jpa.pools));
            return List.of(
                    Contender.kindred(random -> kindred.revenue(1 + random % ReportData.SHOPS)),
                    peer(lab, "jpa", random -> jpa.revenue(1 + random % ReportData.SHOPS)),
                    peer(lab, "jdbc", random -> jdbc.revenue(1 + random % ReportData.SHOPS)));
        });
    }

    private static Row page(String name, boolean cached) {
        return Trials.reading(name, Effect.READS, lab -> {
            KindredReports kindred = kindred(lab, cached);
            JpaReports jpa = jpa(lab);
            int customers = data(lab).customers();
            List<Contender> contenders = new ArrayList<>(List.of(
                    Contender.kindred(
                            random -> kindred.page(1 + random % customers).checksum()),
                    peer(
                            lab,
                            "jpa-fetch-join",
                            random ->
                                    jpa.pageByFetchJoin(1 + random % customers).checksum()),
                    peer(
                            lab,
                            "jpa-two-queries",
                            random ->
                                    jpa.pageByTwoQueries(1 + random % customers).checksum())));
            if (cached) {
                CheckedPages floor = new CheckedPages(jpa.pools);
                contenders.add(pooled(
                        lab,
                        "checked-map",
                        Role.REFERENCE,
                        random -> floor.page(1 + random % customers).checksum()));
            }
            return contenders;
        });
    }

    private static Contender peer(Lab lab, String name, LongFunction<Object> call) {
        return pooled(lab, name, Role.PEER, call);
    }

    private static Contender pooled(Lab lab, String name, Role role, LongFunction<Object> call) {
        return new Contender(
                name, role, call, size -> jpa(lab).pools.use(lab.peerUrl(Place.POSTGRESQL, Side.PEER_REPORTS), size));
    }

    /** The instances with and without a cache share one store. */
    private static KindredReports kindred(Lab lab, boolean cached) {
        KindredReports kindred = lab.once(
                List.of(Side.KINDRED_REPORTS, cached),
                KindredReports.class,
                () -> new KindredReports(lab.postgresSettings(Place.POSTGRESQL, Side.KINDRED_REPORTS), cached));
        load(lab, Side.KINDRED_REPORTS, kindred::load);
        return kindred;
    }

    private static JpaReports jpa(Lab lab) {
        JpaReports jpa = lab.once(
                JpaReports.class,
                JpaReports.class,
                () -> new JpaReports(lab.peerUrl(Place.POSTGRESQL, Side.PEER_REPORTS)));
        load(lab, Side.PEER_REPORTS, jpa::load);
        return jpa;
    }

    private static void load(Lab lab, Side side, Consumer<ReportData> load) {
        lab.once(List.of(side, "data"), Side.class, () -> {
            load.accept(data(lab));
            lab.vacuum(side);
            return side;
        });
    }

    private static ReportData data(Lab lab) {
        return lab.options.smoke() ? ReportData.SMALL : ReportData.FULL;
    }
}
