package dev.sparrow.actors.internal.behavior;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.sparrow.actors.internal.protocol.DeviceCommand;
import dev.sparrow.actors.internal.protocol.OptimizerCommand;
import dev.sparrow.actors.internal.protocol.ShardCommand;
import dev.sparrow.actors.internal.protocol.Transfer;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.device.Rates;
import dev.sparrow.engine.internal.pipeline.DenseOptimizer;
import dev.sparrow.engine.internal.pipeline.Work;
import java.util.List;

/** Owns the dense optimizer's state, and the rates of every update. */
public final class OptimizerManager extends Actor<OptimizerCommand> {
    private final DenseOptimizer dense;
    private final ActorRef<DeviceCommand> device;

    private OptimizerManager(
            ActorContext<OptimizerCommand> context, DenseOptimizer dense, ActorRef<DeviceCommand> device) {
        super(context);
        this.dense = dense;
        this.device = device;
    }

    public static Behavior<OptimizerCommand> create(DenseOptimizer dense, ActorRef<DeviceCommand> device) {
        return Behaviors.setup(context -> new OptimizerManager(context, dense, device));
    }

    @Override
    void on(OptimizerCommand command) {
        switch (command) {
            case OptimizerCommand.Update update -> {
                Rates rates = Rates.ofUpdate(update.update());
                // The rates go first: the shard needs them as soon as it hears of the dense update's event.
                update.shard().tell(new ShardCommand.UseRates(update.step(), rates));
                var work = new Work(Work.Stage.DENSE_UPDATE, update.step());
                device.tell(
                        new DeviceCommand.RunStage(work, update.after(), List.of(dense.update(rates)), update.shard()));
            }
            case OptimizerCommand.Move move -> {
                List<Op> ops = switch (move.transfer()) {
                    case Transfer.ReadDense read -> dense.read(read.host());
                    case Transfer.WriteDense write -> dense.write(write.host());
                };
                device.tell(new DeviceCommand.RunBetweenSteps(ops, move.done()));
            }
        }
    }
}
