package dev.sparrow.runtime.internal.assignment;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.data.internal.infer.TableRules;
import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes the assignments of a search from its first one, and reads no file for them. Each trains the weights that a run with its
 * settings would. They may differ from the first in the dense model, the tables' widths and rates, and the batch size.
 */
public final class Variations {
    private final Assignment first;
    private final RunDatasets datasets;
    private double validation;
    private long rows;

    /** A run with set epochs has no validation rows, so some are set aside here. */
    public Variations(Assignment first, RunDatasets datasets) {
        this.first = first;
        this.datasets = datasets;
        validation = first.progress().validation();
        rows = first.rows();
        long used = datasets.training().usedRows();
        double share = EarlyStopping.validationShare(used, first.progress().holdout(), false, false);
        if (!first.settings().train().stopsEarly()
                && EarlyStopping.needsMore(datasets.validation().usedRows(), share, used)) {
            setAside(share);
        }
    }

    public boolean hasValidationRows() {
        RunDatasets.Rows judges = datasets.validationRows(progress(true));
        return BlockEncoder.rows(judges.dataset(), judges.split()) > 0;
    }

    /** Whether the assignments lack rows that a plain run trains on. */
    public boolean withholdsRows() {
        return validation != first.progress().validation();
    }

    /** From now on, they have all of those. */
    public void releaseRows() {
        setAside(first.progress().validation());
    }

    /** It always pauses at its end, to look at whatever validation rows there are. */
    public Assignment with(Settings given) {
        Settings settings = given.withAutoBatchSize(first.settings().train().batchSize());
        var fresh = new Assignment(
                settings,
                modelFor(settings),
                loadsFor(settings),
                progress(given.train().batchSizeIsAuto()),
                rows,
                first.logOdds(),
                true,
                Assignment.Task.TRAIN,
                0,
                Optional.empty(),
                Optional.empty());
        return fresh.with(AutoModel.withDenseRate(fresh, Optional.empty(), datasets.training()));
    }

    private void setAside(double share) {
        validation = share;
        datasets.split(first.model().schema(), first.settings(), progress(true));
        rows = BlockEncoder.rows(
                datasets.training(), Split.training(first.progress().holdout() + share));
    }

    private Progress progress(boolean batchSizeIsAuto) {
        return first.progress().with(validation, batchSizeIsAuto);
    }

    private ModelSpec modelFor(Settings settings) {
        ModelSpec model = first.model();
        Settings spelt = settings.forTables(model.tableNames());
        List<TableSpec> tables = model.tables().stream()
                .map(table -> spelt.table(table.name())
                        .toSpec(
                                table,
                                () -> TableRules.rowsFor(
                                        (long) requireNonNull(first.loads().get(table.name()))
                                                .distinctIds(),
                                        table.ids())))
                .toList();
        return AutoModel.settle(
                new ModelSpec(
                        model.schema(),
                        tables,
                        settings.defaultTable().dimAmong(tables),
                        settings.model(),
                        model.seed()),
                settings,
                Optional.empty());
    }

    /** A batch of twice the rows holds at most twice the ids. */
    private Map<String, TableLoad> loadsFor(Settings settings) {
        int times = Math.ceilDiv(
                settings.train().batchSize(), first.settings().train().batchSize());
        Map<String, TableLoad> loads = new HashMap<>();
        first.loads().forEach((table, load) -> loads.put(table, load.withRoomFor(times * load.idsPerBatch())));
        return loads;
    }
}
