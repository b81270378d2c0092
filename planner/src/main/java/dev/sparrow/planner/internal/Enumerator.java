package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Lists the ways to place a unit: each sharding, on each device, in memory and on SSD behind caches of a few sizes. */
record Enumerator(Estimator estimator) {
    /** An automatic cache grows past this only into memory that the user has set. */
    static final long AMPLE_CACHE_ROWS = 1 << 22;

    private static final long LEAST_CACHE_ROWS = 64;
    private static final long IN_MEMORY = 0;

    /** With {@code allFit}, a table goes to SSD only if it is set to. */
    List<Candidate> optionsOf(Unit unit, boolean allFit) {
        List<Candidate> options = new ArrayList<>();
        for (List<Long> caches : tiersOf(unit, allFit)) {
            for (Unit.Split split : unit.splits()) {
                List<List<Plan.Placement>> shards = IntStream.range(0, caches.size())
                        .mapToObj(table ->
                                shardsOf(split, unit.requests().get(table).table(), caches.get(table)))
                        .toList();
                Candidate option = Candidate.of(estimator, unit.requests(), split.sharding(), shards);
                if (split.sharding() == Sharding.TABLE_WISE) {
                    split.devices().forEach(device -> options.add(option.on(device)));
                } else {
                    options.add(option);
                }
            }
        }
        return options;
    }

    /** For each usual split by rows in memory that does not fit the bytes that are free, one with whole buckets moved so that it does. */
    List<Candidate> shifted(Unit unit, IntToDoubleFunction free) {
        Request request = unit.requests().getFirst();
        return request.constraints().storage().equals(Optional.of(Storage.SSD))
                ? List.of()
                : unit.splits().stream()
                        .filter(split -> split.sharding().splitsRows())
                        .flatMap(split -> shifted(request, split, free).stream())
                        .toList();
    }

    private Optional<Candidate> shifted(Request request, Unit.Split split, IntToDoubleFunction free) {
        TableSpec table = request.table();
        Plan.Placement whole = place(0, table, 0, table.rows(), table.dim(), IN_MEMORY);
        Estimator.Estimate estimate = estimator.of(request, whole, false);
        double stored = Estimator.storedBytes(table, whole);
        double bucketBytes = stored / (double) (table.buckets() > 0 ? table.buckets() : table.rows());
        double overhead = estimate.bytes()
                - stored
                + estimate.bytesEverywhere() * split.devices().size()
                + Long.SIZE
                + (table.isCollisionFree() ? estimator.idMapBytes() : 0);
        long[] room = split.devices().stream()
                .mapToLong(device -> (long) (Math.max(0, free.applyAsDouble(device) - overhead) / bucketBytes))
                .toArray();
        long[] usual = bucketsOf(split, table);
        long[] counts = usual.clone();
        return RowSplit.shift(counts, room) && !Arrays.equals(counts, usual)
                ? Optional.of(Candidate.of(
                        estimator,
                        List.of(request),
                        split.sharding(),
                        List.of(byRows(split, table, counts, IN_MEMORY))))
                : Optional.empty();
    }

    /** Each choice has a cache size for each table. In a group, the largest tables go to SSD first. */
    private Set<List<Long>> tiersOf(Unit unit, boolean allFit) {
        List<Request> free = unit.requests().stream()
                .filter(request -> !allFit && request.constraints().storage().isEmpty())
                .sorted(Comparator.comparingDouble(request -> -request.tableBytes()))
                .toList();
        Set<List<Long>> choices = new LinkedHashSet<>();
        Set<Request> moved = new HashSet<>();
        for (int count = 0; count <= free.size(); count++) {
            for (long divisor : new long[] {1, 32, Long.MAX_VALUE}) {
                choices.add(unit.requests().stream()
                        .map(request -> moved.contains(request)
                                        || request.constraints().storage().equals(Optional.of(Storage.SSD))
                                ? cacheRows(request, divisor)
                                : IN_MEMORY)
                        .toList());
            }
            if (count < free.size()) {
                moved.add(free.get(count));
            }
        }
        return choices;
    }

    /** The least that the search gives the cache. What memory is left at the end goes on top. */
    private long cacheRows(Request request, long divisor) {
        long rows = request.table().rows();
        long ample = Math.min(AMPLE_CACHE_ROWS, Math.max((long) request.rows() / 100, (long)
                (16 * estimator.useOf(request).rows())));
        return Math.min(rows, request.constraints().cacheRows().orElse(Math.max(LEAST_CACHE_ROWS, ample / divisor)));
    }

    private List<Plan.Placement> shardsOf(Unit.Split split, TableSpec table, long cache) {
        return switch (split.sharding()) {
            case TABLE_WISE -> List.of(place(split.devices().getFirst(), table, 0, table.rows(), table.dim(), cache));
            case REPLICATED ->
                split.devices().stream()
                        .map(device -> place(device, table, 0, table.rows(), table.dim(), cache))
                        .toList();
            case ROW_WISE, TABLE_ROW_WISE -> byRows(split, table, bucketsOf(split, table), cache);
            case COLUMN_WISE, TABLE_COLUMN_WISE -> byColumns(split, table, cache);
        };
    }

    private long[] bucketsOf(Unit.Split split, TableSpec table) {
        return RowSplit.byMemory(
                table,
                split.devices().stream()
                        .mapToLong(
                                device -> estimator.job().devices().get(device).memory())
                        .toArray());
    }

    private static List<Plan.Placement> byRows(Unit.Split split, TableSpec table, long[] counts, long cache) {
        List<Plan.Placement> shards = new ArrayList<>();
        long offset = 0;
        for (int index = 0; index < counts.length; index++) {
            long rows = counts[index] * (table.buckets() > 0 ? table.bucketRows() : 1);
            shards.add(place(split.devices().get(index), table, offset, rows, table.dim(), cache));
            offset += rows;
        }
        return shards;
    }

    private static List<Plan.Placement> byColumns(Unit.Split split, TableSpec table, long cache) {
        List<Plan.Placement> shards = new ArrayList<>();
        int width = Math.ceilDiv(table.dim(), split.devices().size());
        for (int offset = 0; offset < table.dim(); offset += width) {
            shards.add(new Plan.Placement(
                    split.devices().get(shards.size()),
                    0,
                    table.rows(),
                    offset,
                    Math.min(width, table.dim() - offset),
                    table.buckets(),
                    tierOf(cache),
                    cache));
        }
        return shards;
    }

    /** A shard of some rows gets its share of the table's cache. */
    static long shareOf(long cache, long rows, TableSpec table) {
        return rows == table.rows() ? cache : (long) Math.ceil((double) cache * (double) rows / (double) table.rows());
    }

    private static Plan.Placement place(int device, TableSpec table, long offset, long rows, int columns, long cache) {
        int buckets = table.buckets() > 0 ? (int) (rows / table.bucketRows()) : 0;
        return new Plan.Placement(
                device, offset, rows, 0, columns, buckets, tierOf(cache), shareOf(cache, rows, table));
    }

    private static Storage tierOf(long cache) {
        return cache == IN_MEMORY ? Storage.MEMORY : Storage.SSD;
    }
}
