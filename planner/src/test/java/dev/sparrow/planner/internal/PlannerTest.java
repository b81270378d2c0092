package dev.sparrow.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.TableSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final List<TableSpec> TABLES = List.of(table("item", 1000), table("user", 1_000_000));

    @Test
    void oneDeviceHoldsEveryCell() {
        Plan plan = Planner.plan(TABLES, List.of(new DeviceSettings(1 << 30)));
        assertThat(plan.tables()).extracting(Plan.TablePlan::table).isEqualTo(TABLES);
        assertThat(plan.tables().getLast().shards())
                .containsExactly(new Plan.Placement(0, 0, 1_000_000, 0, 16, 1, Plan.Storage.MEMORY));
    }

    @Test
    void tablesThatDoNotFitNameTheLargestAndTheSettings() {
        assertThatThrownBy(() -> Planner.plan(TABLES, List.of(new DeviceSettings(100 << 20))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("need 183.4 MiB", "has 100.0 MiB", "tables.user.rows", "device.memory");
    }

    private static TableSpec table(String name, long rows) {
        return new TableSpec(name, rows, 16, IdMapping.HASH, Optimizer.ADAM, 0.1f, 0.1f);
    }
}
