package dev.sparrow.actors.internal.behavior;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.timeline.TimedStream;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.pipeline.StageQueue;
import dev.sparrow.embedding.internal.pipeline.Submission;
import java.util.List;

/** Owns a device's two streams and their events. It alone enqueues on them. */
public final class DeviceActor extends Actor<DeviceCommand> {
    private final Stream compute;
    private final Stream prefetch;
    private final StageQueue stages = new StageQueue(this::enqueue);
    private final ActorRef<DeviceCommand> self;

    private DeviceActor(ActorContext<DeviceCommand> context, Stream compute, Stream prefetch) {
        super(context);
        this.compute = compute;
        this.prefetch = prefetch;
        self = context.getSelf();
    }

    public static Behavior<DeviceCommand> create(Stream compute, Stream prefetch) {
        return Behaviors.setup(context -> new DeviceActor(context, compute, prefetch));
    }

    @Override
    protected void on(DeviceCommand command) {
        switch (command) {
            case DeviceCommand.Enqueue enqueue -> enqueue.stages().forEach(stages::add);
            case DeviceCommand.StreamFailed failed -> throw Threads.unchecked(failed.cause());
        }
    }

    private Event enqueue(Submission stage, List<Event> after) {
        Stream stream = stage.work().stage().stream() == Device.Priority.COMPUTE ? compute : prefetch;
        if (stream instanceof TimedStream timed) {
            timed.name(stage.work());
        }
        after.forEach(stream::await);
        stage.ops().forEach(stream::submit);
        Event event = stage.isAwaitedElsewhere() ? stream.record() : stream.recordLazily();
        // This runs on one of the device's threads.
        event.whenDone(failure -> {
            if (failure == null) {
                stage.done().ifPresent(done -> done.complete(null));
            } else {
                self.tell(new DeviceCommand.StreamFailed(failure));
            }
        });
        return event;
    }
}
