package dev.sparrow.actors.internal.cluster;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.behavior.Actor;
import dev.sparrow.actors.internal.protocol.DoorCommand;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Gets this process into its cluster, and others in or out with a reason. Members keep knocking at seeds that are not
 * among them, so a seed that came back and found nobody is fetched in: of two clusters, the lighter gives way.
 */
public final class Doorkeeper extends Actor<DoorCommand> {
    static final String NAME = "door";
    /** In ticks: how long the first seed waits for others, how often a member knocks, and how long a join may take. */
    private static final int PATIENCE = 8;

    /** What the door needs of Akka Cluster. */
    public interface Hall {
        Address self();

        Members members();

        void join(Address member);

        void knock(Address at, DoorCommand.Knock knock);
    }

    /**
     * What the process is told.
     *
     * @param joined fails if the process is refused
     * @param out gets the addresses to try next, once the process has been put out or has to give way
     */
    public record News(CompletableFuture<Void> joined, CompletableFuture<List<Address>> out) {}

    private final Hall hall;
    private final Map<String, String> badge;
    private final News news;
    private DoorCommand.Contacts contacts = new DoorCommand.Contacts(List.of(), false);
    private List<Address> lastSeen = List.of();
    private int ticks;
    private int joinedAt = Integer.MIN_VALUE;

    private Doorkeeper(ActorContext<DoorCommand> context, Hall hall, Map<String, String> badge, News news) {
        super(context);
        this.hall = hall;
        this.badge = badge;
        this.news = news;
    }

    public static Behavior<DoorCommand> create(Hall hall, Map<String, String> badge, News news) {
        return Behaviors.setup(context -> new Doorkeeper(context, hall, badge, news));
    }

    @Override
    protected void on(DoorCommand command) {
        Members members = hall.members();
        switch (command) {
            case DoorCommand.Contacts fresh -> contacts = fresh;
            case DoorCommand.Tick _ -> tick(members);
            case DoorCommand.Knock knock -> answer(knock, members);
            case DoorCommand.Welcome(ActorRef<DoorCommand> from, int weight) -> {
                if (members.has(hall.self())) {
                    giveWayIfLighter(members, from.path().address(), weight);
                } else {
                    join(from.path().address());
                }
            }
            case DoorCommand.Refusal(ActorRef<DoorCommand> from, String reason) ->
                news.joined()
                        .completeExceptionally(new BadInputException(
                                "The node at " + Seeds.text(from.path().address()) + " refuses this one: "
                                        + Wording.printable(reason) + "."));
        }
    }

    private void tick(Members members) {
        boolean inside = members.has(hall.self());
        if (inside) {
            lastSeen = List.copyOf(members.all());
            news.joined().complete(null);
        } else if (!lastSeen.isEmpty()) {
            news.out().complete(lastSeen);
            return;
        }
        List<Address> strangers = contacts.addresses().stream()
                .filter(address ->
                        !address.equals(hall.self()) && !members.all().contains(address))
                .toList();
        if (ticks++ % (inside ? PATIENCE : 2) == 0) {
            strangers.forEach(address -> hall.knock(
                    address, new DoorCommand.Knock(getContext().getSelf(), badge, inside ? members.weight() : 0)));
        }
        if (!inside
                && contacts.mayFound()
                && (strangers.isEmpty() || ticks > PATIENCE)
                && joinedAt == Integer.MIN_VALUE) {
            join(hall.self());
        }
    }

    private void answer(DoorCommand.Knock knock, Members members) {
        Address visitor = knock.from().path().address();
        String differences = Badge.differences(badge, knock.badge());
        if (!members.has(hall.self())) {
            if (differences.isEmpty() && knock.weight() > 0) {
                join(visitor);
            }
        } else if (!differences.isEmpty()) {
            knock.from().tell(new DoorCommand.Refusal(getContext().getSelf(), differences));
        } else if (knock.weight() == 0 || !members.all().contains(visitor)) {
            knock.from().tell(new DoorCommand.Welcome(getContext().getSelf(), members.weight()));
            giveWayIfLighter(members, visitor, knock.weight());
        }
    }

    private void join(Address member) {
        if (lastSeen.isEmpty() && ticks >= joinedAt + PATIENCE) {
            joinedAt = ticks;
            hall.join(member);
        }
    }

    private void giveWayIfLighter(Members members, Address other, int weight) {
        boolean lighter = members.weight() == weight
                ? Seeds.text(hall.self()).compareTo(Seeds.text(other)) > 0
                : members.weight() < weight;
        if (lighter && !members.hasClient() && !members.all().contains(other)) {
            news.out().complete(List.of(other));
        }
    }
}
