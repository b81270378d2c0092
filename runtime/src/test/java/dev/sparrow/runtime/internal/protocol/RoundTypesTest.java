package dev.sparrow.runtime.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import akka.serialization.Serialization;
import akka.serialization.SerializationExtension;
import dev.sparrow.actors.internal.cluster.AkkaSettings;
import dev.sparrow.actors.internal.cluster.Role;
import dev.sparrow.actors.internal.protocol.ClientCommand;
import dev.sparrow.actors.internal.protocol.NodeAgentCommand;
import dev.sparrow.actors.internal.protocol.Remote;
import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.security.ClusterSecret;
import dev.sparrow.actors.internal.security.Credentials;
import dev.sparrow.actors.internal.security.MutualTls;
import dev.sparrow.actors.internal.system.ActorThreads;
import dev.sparrow.actors.internal.transport.Endpoint;
import dev.sparrow.actors.internal.transport.PacketKey;
import dev.sparrow.actors.internal.transport.RunId;
import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.model.internal.saved.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The reports and verdicts, through a member's own serialization. */
class RoundTypesTest {
    private static final RunId ID = new RunId(-7, 3);

    @Test
    void everyReportAndVerdictComesBackEqual() {
        var threads = new ActorThreads(AkkaSettings.SYSTEM);
        try {
            var tls = new MutualTls(Credentials.of(ClusterSecret.random()));
            ActorSystem<Void> system = threads.start(
                    Behaviors.empty(),
                    AkkaSettings.of(Overrides.NONE.settings().cluster(), Role.NODE, 0, tls, RoundTypes.ALL),
                    _ -> {});
            Serialization serialization = SerializationExtension.get(system);
            List<Remote> messages = new ArrayList<>(List.of(new ClientCommand.Round(ID, null, 9, reports())));
            verdicts().forEach(verdict -> messages.add(new NodeAgentCommand.Decided(ID, 9, verdict)));

            for (Remote message : messages) {
                assertThat(serialization
                                .deserialize(serialization.serialize(message).get(), message.getClass())
                                .get())
                        .isEqualTo(message);
            }
        } finally {
            threads.stop();
        }
    }

    @Test
    void thoseAreAllKinds() {
        assertThat(reports())
                .<Class<?>>extracting(Object::getClass)
                .hasSameElementsAs(
                        kindsOf(GroupReport.class, TrainingReport.class, StreamReport.class, EmbeddedReport.class));
        assertThat(verdicts())
                .<Class<?>>extracting(Object::getClass)
                .hasSameElementsAs(
                        kindsOf(GroupVerdict.class, TrainingVerdict.class, StreamVerdict.class, EmbeddedVerdict.class));
    }

    private static List<Class<?>> kindsOf(Class<?>... families) {
        return Arrays.stream(families)
                .<Class<?>>flatMap(family -> Arrays.stream(family.getPermittedSubclasses()))
                .toList();
    }

    private static List<Report> reports() {
        var counters = new Counters();
        counters.add(Count.L2_HITS, 5);
        var effort = new TrainingReport.Effort(1.5, 0.25, 2, counters.snapshot(), new Sent(1, 2, 3));
        return List.of(
                new GroupReport.Devices(
                        "10.0.0.1",
                        List.of(new DeviceSettings(1 << 20), new DeviceSettings(5).at(1, 2))
                                .subList(1, 2)),
                new GroupReport.Listening(new Endpoint("10.0.0.1", "/dev/shm/x", 4000, PacketKey.random())),
                new GroupReport.Planned(-1),
                new TrainingReport.Loaded(),
                new TrainingReport.Stepped(
                        List.of(
                                new TrainingReport.Step(512, Float.NaN, 0, 0),
                                new TrainingReport.Step(3, 0.5f, 2, 1.5f)),
                        true,
                        false),
                new TrainingReport.Stepped(List.of(), false, true),
                new GroupReport.Saved(
                        List.of(new Segment("a.segment", 4, 5, 6)), true, new EmbeddedReport.SaveState(1, 2)),
                new TrainingReport.Saving(new InputOrder.Cursor(1, 2, 3), effort),
                new TrainingReport.Scored("a.metrics", "a.timeline", effort),
                new TrainingReport.AwaitsRanking("timeline", effort),
                new EmbeddedReport.Saving(4, 1),
                new TrainingReport.Calibrating("a.metrics"),
                new EmbeddedReport.SaveState(4, 5),
                new StreamReport.Ready("a.scores", true, effort),
                new EmbeddedReport.Idle(),
                new EmbeddedReport.Restoring(null, 0),
                new EmbeddedReport.Restoring(4L, 1));
    }

    private static List<Verdict> verdicts() {
        return List.of(
                new GroupVerdict.Proceed(),
                new GroupVerdict.Devices(
                        List.of(List.of(new DeviceSettings(1)), List.of(new DeviceSettings(2), new DeviceSettings(3)))),
                new GroupVerdict.Endpoints(List.of(new Endpoint("[::1]", "folder", 0, new PacketKey(1, -2)))),
                new TrainingVerdict.Go(8, false, true),
                new TrainingVerdict.AwaitSave(),
                new TrainingVerdict.Offsets(List.of(-2.5, 0.25)),
                new EmbeddedVerdict.SaveAs("run"),
                new EmbeddedVerdict.RestoreFrom("file"),
                new GroupVerdict.Refused("why"),
                new StreamVerdict.Learn("a.portion"),
                new StreamVerdict.Snapshot(),
                new StreamVerdict.Collect(),
                new StreamVerdict.Wait(),
                new StreamVerdict.Halt(),
                new TrainingVerdict.Halt(),
                new TrainingVerdict.Keep());
    }
}
