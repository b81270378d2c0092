package dev.sparrow.examples.twotower;

import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Stands in for your log. Each user likes one genre of items, and the model is told neither: it sees only ids. */
final class Shop {
    private static final int USERS = 2000;
    private static final int GENRES = 8;
    private static final int ITEMS_IN_A_GENRE = 100;
    private static final int LONGEST_HISTORY = 3;
    private static final double RANDOM_CLICKS = 0.05;

    private final SplittableRandom random = new SplittableRandom(7);

    /** In each visit, a user who has bought some items before is shown one more. */
    static final class Visits {
        final long[] users;
        final long[] items;
        final int[] historyLengths;
        final boolean[] clicked;

        /** Those of all visits, one after another. */
        long[] histories = {};

        private Visits(int count) {
            users = new long[count];
            items = new long[count];
            historyLengths = new int[count];
            clicked = new boolean[count];
        }
    }

    Visits visits(int count) {
        var visits = new Visits(count);
        LongStream.Builder histories = LongStream.builder();
        for (int visit = 0; visit < count; visit++) {
            int user = random.nextInt(USERS);
            int liked = user % GENRES;
            boolean suits = random.nextBoolean();
            visits.users[visit] = user;
            visits.items[visit] = itemOf(suits ? liked : (liked + random.nextInt(1, GENRES)) % GENRES);
            visits.clicked[visit] = random.nextDouble() < RANDOM_CLICKS ? random.nextBoolean() : suits;
            visits.historyLengths[visit] = random.nextInt(LONGEST_HISTORY + 1);
            for (int bought = 0; bought < visits.historyLengths[visit]; bought++) {
                histories.add(itemOf(liked));
            }
        }
        visits.histories = histories.build().toArray();
        return visits;
    }

    private long itemOf(int genre) {
        return (long) genre * ITEMS_IN_A_GENRE + random.nextInt(ITEMS_IN_A_GENRE);
    }
}
