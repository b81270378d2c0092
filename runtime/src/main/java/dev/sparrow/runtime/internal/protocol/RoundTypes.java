package dev.sparrow.runtime.internal.protocol;

import dev.sparrow.actors.internal.transport.Endpoint;
import dev.sparrow.actors.internal.transport.PacketKey;
import dev.sparrow.actors.internal.transport.Sent;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.MatMulPrecision;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.model.internal.saved.Segment;
import java.util.List;

/** All types that a report or a verdict may have or hold. A type's place is its id between nodes. */
public final class RoundTypes {
    public static final List<Class<?>> ALL = List.of(
            GroupReport.Devices.class,
            GroupReport.Listening.class,
            GroupReport.Planned.class,
            GroupReport.Saved.class,
            GroupVerdict.Proceed.class,
            GroupVerdict.Devices.class,
            GroupVerdict.Endpoints.class,
            GroupVerdict.Refused.class,
            TrainingReport.Loaded.class,
            TrainingReport.Stepped.class,
            TrainingReport.Saving.class,
            TrainingReport.Scored.class,
            TrainingReport.AwaitsRanking.class,
            TrainingReport.Calibrating.class,
            TrainingReport.Step.class,
            TrainingReport.Effort.class,
            TrainingVerdict.Go.class,
            TrainingVerdict.Offsets.class,
            TrainingVerdict.Halt.class,
            TrainingVerdict.Keep.class,
            TrainingVerdict.AwaitSave.class,
            StreamReport.Ready.class,
            StreamVerdict.Learn.class,
            StreamVerdict.Snapshot.class,
            StreamVerdict.Collect.class,
            StreamVerdict.Wait.class,
            StreamVerdict.Halt.class,
            EmbeddedReport.Idle.class,
            EmbeddedReport.Saving.class,
            EmbeddedReport.SaveState.class,
            EmbeddedReport.Restoring.class,
            EmbeddedVerdict.SaveAs.class,
            EmbeddedVerdict.RestoreFrom.class,
            DeviceSettings.class,
            Endpoint.class,
            PacketKey.class,
            Segment.class,
            InputOrder.Cursor.class,
            Count.class,
            Sent.class,
            MatMulPrecision.class);

    private RoundTypes() {}
}
