package dev.sparrow.runtime.internal.control;

import dev.sparrow.actors.internal.behavior.Clock;
import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.system.HostSystem;
import dev.sparrow.actors.internal.transport.PeerNetwork;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.runtime.internal.protocol.GroupReport;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.store.internal.StoreFolder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One process's side of the run control. All members of a group make the same calls, and hear the same verdicts. For one thread. */
public abstract class GroupMember {
    /**
     * What a member builds its shards from.
     *
     * @param settings its own, with the devices of the whole group
     */
    public record Formed(Settings settings, Spread spread, LocalShards.Start start) {}

    public abstract int rank();

    /** The verdict comes once every member has reported. */
    public abstract CompletableFuture<Verdict> report(Report report);

    /** Reports, and waits for the verdict. */
    public abstract Verdict ask(Report report);

    /** How many reports are worth leaving unanswered while steps go on. */
    public abstract int lag();

    public abstract SideChannel sideChannel();

    /** Where this member writes its part of a save. */
    public abstract Segments segments();

    protected abstract Supplier<StoreFolder> store();

    /** A new way to the other members' devices. */
    protected abstract Optional<PeerNetwork> network(Spread spread);

    /** The leader's plan, if it is at hand, so that it is not made twice. */
    protected abstract Optional<Plan> plan();

    /** Learns the devices of all members. A group may form again, for new shards. */
    public final Formed form(
            Settings own, Schedule schedule, Clock clock, Instruments instruments, Optional<HostSystem> actorSystem) {
        var devices = (GroupVerdict.Devices)
                accepted(ask(new GroupReport.Devices(own.cluster().host(), Devices.sized(own.devices()))));
        Spread spread = devices.spread(rank());
        return new Formed(
                own.withDevices(devices.all()),
                spread,
                new LocalShards.Start(schedule, clock, store(), instruments, network(spread), actorSystem, plan()));
    }

    /** Returns once all members have built their shards, with the same hash of their plan. */
    public final void planned(long hash) {
        accepted(ask(new GroupReport.Planned(hash)));
    }

    /** Returns once the leader has taken these segments, with those of the other members. */
    public final void saved(List<Segment> written, boolean finished, Report state) {
        accepted(ask(new GroupReport.Saved(written, finished, state)));
    }

    /** Throws if it is a refusal. */
    public static Verdict accepted(Verdict verdict) {
        if (verdict instanceof GroupVerdict.Refused(String message)) {
            throw new BadInputException(message);
        }
        return verdict;
    }
}
