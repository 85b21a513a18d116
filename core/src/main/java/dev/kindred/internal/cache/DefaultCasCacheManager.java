package dev.kindred.internal.cache;

import dev.kindred.cache.CacheStatistics;
import dev.kindred.cache.CasCache;
import dev.kindred.cache.CasCacheManager;
import dev.kindred.internal.cache.format.ValueFormat;
import dev.kindred.internal.cache.store.CacheUnavailableException;
import dev.kindred.internal.cache.store.Counters;
import dev.kindred.internal.cache.store.EntryKey;
import dev.kindred.internal.cache.store.EntryStore;
import dev.kindred.internal.transaction.Transactions;
import dev.kindred.tenant.Tenants;
import java.lang.reflect.Method;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.core.KotlinDetector;
import org.springframework.core.Ordered;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** The named caches of one template, which share a store. */
public final class DefaultCasCacheManager implements CasCacheManager {

    private static final boolean REACTIVE = ClassUtils.isPresent("org.reactivestreams.Publisher", null);

    private final EntryStore<EntryKey> store;
    private final Supplier<String> storeId;
    private final ValueFormat format;
    private final Clock clock;
    private final Transactions transactions;
    private final Duration timeToLive;
    private final RunningLoaders loaders = new RunningLoaders();
    private final RecentGets recentGets = new RecentGets();
    private final Map<String, DefaultCasCache> caches = new ConcurrentHashMap<>();

    DefaultCasCacheManager(
            EntryStore<EntryKey> store,
            Supplier<String> storeId,
            ValueFormat format,
            Clock clock,
            Transactions transactions,
            Duration timeToLive) {
        this.store = store;
        this.storeId = storeId;
        this.format = format;
        this.clock = clock;
        this.transactions = transactions;
        this.timeToLive = timeToLive;
    }

    /** Advice that runs around Spring's own on cached methods, and so sees each loader start and end. */
    public static Advisor loadAdvisor(Supplier<DefaultCasCacheManager> manager) {
        Supplier<DefaultCasCacheManager> once = SingletonSupplier.of(manager);
        BeanFactoryCacheOperationSourceAdvisor advisor = new BeanFactoryCacheOperationSourceAdvisor();
        advisor.setCacheOperationSource(new AnnotationCacheOperationSource(false));
        advisor.setAdvice((MethodInterceptor) call -> once.get()
                .loaders
                .inScope(
                        once.get().transactions.tenancy().isEnabled() && completesLater(call.getMethod()),
                        () -> Optional.ofNullable(call.proceed()))
                .orElse(null));
        advisor.setOrder(Ordered.HIGHEST_PRECEDENCE + 1000);
        return advisor;
    }

    @Override
    public CasCache getCache(String name) {
        DefaultCasCache cache = named(name);
        // Spring stores such a method's result on the thread that completes it, which may work for another tenant.
        return transactions.tenancy().isEnabled() && loaders.completesLater()
                ? new DefaultCasCache(name, cache.entries.pinned(), loaders, recentGets, transactions, timeToLive)
                : cache;
    }

    /** One tenant's part of a cache, whoever calls it. */
    public CasCache getCache(String name, String tenant) {
        return new DefaultCasCache(
                name,
                entries(name, () -> tenant, named(name).counters()),
                loaders,
                recentGets,
                transactions,
                timeToLive);
    }

    /** Removes a tenant's entries from all caches, also from those that only other instances use. */
    void forget(String tenant) {
        try {
            store.removeAll(prefix(tenant));
        } catch (CacheUnavailableException e) {
            // The store repeats the removal when the cluster answers, and serves none of these keys until then.
        }
    }

    /** Empties every cache for all tenants, and so needs none. */
    @Override
    public void resetCaches() {
        NamedEntries all = new NamedEntries(() -> storeId.get() + ':', store, format, clock, new Counters());
        new DefaultCasCache("", all, loaders, recentGets, transactions, timeToLive).clear();
    }

    @Override
    public Collection<String> getCacheNames() {
        return List.copyOf(caches.keySet());
    }

    @Override
    public CacheStatistics statistics() {
        return Counters.total(
                caches.values().stream().map(SpringCache::counters).toList());
    }

    private DefaultCasCache named(String name) {
        DefaultCasCache cache = caches.get(name);
        return cache != null
                ? cache
                : caches.computeIfAbsent(
                        name,
                        unused -> new DefaultCasCache(
                                name,
                                entries(name, () -> transactions.tenant().id(), new Counters()),
                                loaders,
                                recentGets,
                                transactions,
                                timeToLive));
    }

    private NamedEntries entries(String name, Supplier<String> tenants, Counters counters) {
        // The prefix is also a pattern, by which a cache is cleared.
        String plain =
                name.matches("[\\w.-]{1,60}") ? name : "#" + format.digest(name).text();
        Supplier<String> ofDefault = SingletonSupplier.of(() -> storeId.get() + ':' + plain + ':');
        return new NamedEntries(
                () -> {
                    String tenant = tenants.get();
                    return tenant.equals(Tenants.DEFAULT) ? ofDefault.get() : prefix(tenant) + plain + ':';
                },
                store,
                format,
                clock,
                counters);
    }

    private String prefix(String tenant) {
        return storeId.get() + ":@" + tenant + ':';
    }

    private static boolean completesLater(Method method) {
        return CompletionStage.class.isAssignableFrom(method.getReturnType())
                || (REACTIVE && ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null)
                || KotlinDetector.isSuspendingFunction(method);
    }
}
